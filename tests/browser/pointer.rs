//! The mouse and a finger, at places in the viewport.

use serde_json::{Value, json};

use super::Browser;

type Point = (f64, f64);

impl Browser {
    pub fn mouse_to(&self, place: Point) {
        self.point("mouse", vec![move_to(place)]);
    }

    pub fn mouse_down(&self, place: Point) {
        self.point("mouse", vec![move_to(place), button("pointerDown")]);
    }

    pub fn mouse_up(&self) {
        self.point("mouse", vec![button("pointerUp")]);
    }

    /// With one place, this is a click.
    pub fn drag(&self, path: &[Point]) {
        self.point("mouse", stroke(path));
    }

    /// It needs `Ability::Touch`.
    pub fn swipe(&self, path: &[Point]) {
        self.point("touch", stroke(path));
    }

    pub fn turn_wheel(&self, (x, y): Point, down: i32) {
        let turn = json!({ "type": "scroll", "x": x as i32, "y": y as i32, "deltaX": 0, "deltaY": down });
        self.act(json!({ "type": "wheel", "id": "wheel", "actions": [turn] }));
    }

    fn point(&self, kind: &str, actions: Vec<Value>) {
        let parameters = json!({ "pointerType": kind });
        self.act(json!({ "type": "pointer", "id": kind, "parameters": parameters, "actions": actions }));
    }

    /// A browser may hold an event back until the next frame.
    fn act(&self, source: Value) {
        self.post("actions", json!({ "actions": [source] }));
        self.await_frame();
    }
}

fn stroke(path: &[Point]) -> Vec<Value> {
    let mut actions = Vec::from_iter(path.iter().copied().map(move_to));
    actions.insert(1, button("pointerDown"));
    actions.push(button("pointerUp"));
    actions
}

fn move_to((x, y): Point) -> Value {
    json!({ "type": "pointerMove", "x": x.round() as i32, "y": y.round() as i32, "duration": 0 })
}

fn button(action: &str) -> Value {
    json!({ "type": action, "button": 0 })
}
