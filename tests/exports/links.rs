//! Whatever a link holds, it is refused or it can be shown.

#[path = "../exercise/project.rs"]
mod exercise;
#[path = "../exercise/json.rs"]
mod json;

use credence::project::store::pack;

#[test]
fn a_mangled_project_is_refused_or_drawn() {
    for file in [include_str!("../fixtures/project-1.json"), include_str!("../fixtures/spectrum-1.json")] {
        let opens = |&seed: &u64| {
            let once = json::mangled(serde_json::from_str(file).unwrap(), 2 * seed);
            let text = json::mangled(once, 2 * seed + 1).to_string();
            println!("{text}");
            exercise::link(&format!("#/workbench?project={}", pack(text.as_bytes())))
        };
        assert!((30..120).contains(&(0..150).filter(opens).count()));
    }
}
