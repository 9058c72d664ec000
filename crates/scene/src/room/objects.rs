//! What an object draws, as far as that can be told without running its code.

use std::collections::BTreeMap;

use goldraster_base::{Result, limits};

use crate::assets::gamemaker::{Object, Project, Reference};

/// The `eventType` of the Draw events.
const DRAW: f32 = 8.0;

/// The `eventNum` and name of each event that draws. The first takes the place of the sprite.
const EVENTS: [(u32, &str); 8] = [
    (0, "Draw"),
    (64, "Draw GUI"),
    (72, "Draw Begin"),
    (73, "Draw End"),
    (74, "Draw GUI Begin"),
    (75, "Draw GUI End"),
    (76, "Pre-Draw"),
    (77, "Post-Draw"),
];

pub struct Looks {
    pub sprite: Option<Reference>,
    pub is_visible: bool,
    /// The code that it runs to draw, in words.
    pub left_out: Option<String>,
}

impl Looks {
    pub fn of(project: &Project, reference: &Reference) -> Result<Self> {
        let object: Object = project.load(&reference.path)?;
        let sprite = object.sprite_id.clone();
        let is_visible = object.visible != Some(false);
        let parent = |(_, child): &(Reference, Object)| {
            let parent = child.parent_object_id.clone()?;
            project.load(&parent.path).ok().map(|object| (parent, object))
        };
        // The nearest in the family that has an event is the one whose code runs.
        let mut owners = BTreeMap::new();
        for (owner, object) in
            std::iter::successors(Some((reference.clone(), object)), parent).take(limits::ANCESTORS)
        {
            for event in object.event_list.iter().filter(|event| event.event_type == DRAW) {
                owners.entry(event.event_num as u32).or_insert_with(|| owner.clone());
            }
        }
        let code = |owner: &Reference| project.text(&owner.beside("Draw_0.gml"));
        let hides_sprite = owners
            .get(&0)
            .is_some_and(|owner| code(owner).is_ok_and(|code| !may_draw_sprite(&code)));
        let describe = |(number, event): (u32, &str)| {
            let owner = &owners.get(&number)?.name;
            Some(if *owner == reference.name {
                event.into()
            } else {
                format!("{event} (from `{owner}`)")
            })
        };
        let events: Vec<String> = EVENTS.into_iter().filter_map(describe).collect();
        let instead =
            match (sprite.is_some() && is_visible && owners.contains_key(&0), hides_sprite) {
                (false, _) => "",
                (true, false) => "; its sprite is shown in its place",
                (true, true) => "; its sprite is hidden, as that code draws none",
            };
        let name = &reference.name;
        let plural = if events.len() > 1 { "s" } else { "" };
        let left_out = format!("the {} event{plural} of `{name}`{instead}", events.join(", "));
        Ok(Self {
            sprite,
            is_visible: is_visible && !hides_sprite,
            left_out: (!events.is_empty()).then_some(left_out),
        })
    }
}

/// False only if all that the code calls is known to draw no sprite.
fn may_draw_sprite(code: &str) -> bool {
    const HARMLESS: [&str; 8] = ["", "if", "for", "while", "repeat", "with", "switch", "string"];
    const SHAPES: [&str; 7] = [
        "draw_set_",
        "draw_text_",
        "draw_line",
        "draw_circle",
        "draw_rectangle",
        "draw_ellipse",
        "draw_healthbar",
    ];
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let mut calls = lines
        .flat_map(|line| line.rsplit('(').skip(1))
        .filter_map(|before| before.trim_end().rsplit(|c| !is_word(c)).next());
    calls.any(|name| {
        !HARMLESS.contains(&name)
            && name != "draw_text"
            && !SHAPES.iter().any(|start| name.starts_with(start))
    })
}
