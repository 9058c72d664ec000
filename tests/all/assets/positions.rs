use goldraster::glam::{Vec3, vec3};
use goldraster::{Result, read_positions};

use super::{Folder, refused};

fn read(text: &str) -> Result<Vec<Vec3>> {
    read_positions(Folder::new().write("drops.csv", text))
}

#[test]
fn every_usual_form_gives_the_same_positions() {
    let forms = [
        "1.5,2\n-3,4",
        "1.5, 2,\n\n -3 , 4,\n",
        "1,5;2\n-3;4\n;\n",
        "1,5\t2\n-3\t4",
        "1.5  2\n-3 4",
        "sep=;\nDrops, frame 7\nX;Y\n1,5;2\n-3;4",
        "# a comment\nid,vx,y,x,kind\n0,9,2,1.5,\"wet, cold\"\n1,9,4,-3,dry",
        "\"Pos X (px)\",\"Pos Y (px)\"\n\"1,5\",\"2\"\n\"-3\",\"4e0\"",
        "left,top\n1.5,2\n-3,4",
        "# id,x,y\n7,1.5,2\n8,-3,4",
        "# columns: y,x\n2 1.5\n4 -3",
        "# t [s] x [m] y [m]\n7 1.5 2\n8 -3 4",
        "x,y,px,py,pz\n1.5,2,9,9,9\n-3,4,9,9,9",
        "#,x,y\n7,1.5,2\n8,-3,4",
        "# x and y of each drop\n2\n1.5,2\n# 9,9\n#9,9\n-3,4",
        "colour,x,y\n#ff0000,1.5,2\nred,-3,4",
        "id,x,y\n#1,1.5,2\n#2,-3,4",
        "path,x,y\n/a,1.5,2\n// gone,9,9\n/b,-3,4",
        "x,y,note\n1.5,2,\"two\nlines\"\n-3,4",
    ];
    for text in forms {
        assert_eq!(read(text).unwrap(), [vec3(1.5, 2.0, 0.0), vec3(-3.0, 4.0, 0.0)], "{text}");
    }
    assert_eq!(read("5,6,7").unwrap(), [vec3(5.0, 6.0, 7.0)]);
    assert_eq!(read("z,pos_x,pos_y\n7,5,6").unwrap(), [vec3(5.0, 6.0, 7.0)]);
    assert_eq!(read("1,125\t0,5").unwrap(), [vec3(1.125, 0.5, 0.0)]);
    assert_eq!(read("x,y\n").unwrap(), []);
}

#[test]
fn mistakes_and_ambiguities_name_their_line() {
    let cases = [
        ("x,y\n1,2\n\n3,oops\n", "found `oops`", 4),
        ("color,x,y\n#ff0000,1,2\n#00ff00,nan,4", "found `nan`", 3),
        ("1,2\nNaN,4", "found `NaN`", 2),
        ("1,oops\n3,4", "found `oops`", 1),
        ("#N/A,2\n3,4", "found `#N/A`", 1),
        ("x,y\n1,2\n3", "number for y", 3),
        ("x,y\n1,5,2,5", "decimal commas", 2),
        ("x,y\n\"1,234\",5", "decimals or thousands", 2),
        ("1,234\t5", "decimals or thousands", 1),
        ("1.234;5,5", "decimals or thousands", 1),
        ("1,2\nx,y\n3,4", "above the header", 1),
        ("nan,nan\n3,4", "a title or a particle", 1),
        ("1 2\n3,4\n5,6", "a title or a particle", 1),
        ("1\n3,4\n5,6", "a title or a particle", 1),
        ("id,x,y,size\n1,2,3,4\n2,3,4", "3 columns, not 4", 3),
        ("1,,3\n4,5,6", "the first leaves empty", 2),
        ("x,y,x,y\n1,2,3,4", "more than one column is named x", 1),
        ("id,x\n1,2", "which of these 2 columns", 2),
        ("x,y,note\n1,2,\"wet\n3,4,dry", "takes in the rows below", 2),
        ("id,x,y\n1,2,3\n#2,3,4", "a particle or a comment", 3),
        ("# x,y\n1,2\n# y,x\n3,4", "another order", 3),
        ("7,10.5,20.5\n8,30.5,40.5", "which of these 3 columns", 1),
        ("100004,9,9\n100001,8,8", "which of these 3 columns", 1),
        ("1,2,3,4", "which of these 4 columns", 1),
        ("0,9,9\n1,8,8\n2,7,7", "which of these 3 columns", 1),
    ];
    for (text, expected, line) in cases {
        assert_eq!(refused(read(text), expected), Some(line), "{text}");
    }
    refused(read(""), "no positions");
}
