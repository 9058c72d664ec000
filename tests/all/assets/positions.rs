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
    ];
    for text in forms {
        assert_eq!(read(text).unwrap(), [vec3(1.5, 2.0, 0.0), vec3(-3.0, 4.0, 0.0)], "{text}");
    }
    assert_eq!(read("5,6,7").unwrap(), [vec3(5.0, 6.0, 7.0)]);
    assert_eq!(read("x,y\n").unwrap(), []);
}

#[test]
fn mistakes_and_ambiguities_name_their_line() {
    let cases = [
        ("x,y\n1,2\n\n3,oops\n", "found `oops`", 4),
        ("1,2\nNaN,4", "found `NaN`", 2),
        ("1,oops\n3,4", "found `oops`", 1),
        ("#N/A,2\n3,4", "found `#N/A`", 1),
        ("x,y\n1,2\n3", "number for y", 3),
        ("x,y\n1,5,2,5", "decimal commas", 2),
        ("x,y\n\"1,234\",5", "decimals or thousands", 2),
        ("1,2,3,4", "which of these 4 columns", 1),
        ("0,9,9\n1,8,8\n2,7,7", "which of these 3 columns", 1),
    ];
    for (text, expected, line) in cases {
        assert_eq!(refused(read(text), expected), Some(line), "{text}");
    }
    refused(read(""), "no positions");
}
