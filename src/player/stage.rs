//! What plays, and where: the player's behaviour, with no window in it.

use emberfx::{Change, Effect, Handle, Instance, Kind, MAX_STEP, Play, View, World};

use super::controls::Controls;
use super::input::Action;
use super::library::Library;
use crate::showcase;

/// Seconds between the end of a one-shot and its repeat.
const REST: f64 = 0.5;
const SLOW_MOTION: f64 = 0.2;

pub struct Stage {
    pub library: Library,
    pub world: World,
    pub selected: Option<String>,
    pub paused: bool,
    pub slow: bool,
    pub repeating: bool,
    pub controls: Controls,
    holds_target: bool,
    preview: Option<Preview>,
    pub pointer: [f32; 2],
    last_click: Option<[f32; 2]>,
    /// Follows the pointer.
    held: Option<Handle>,
    /// Trails that end once the next update has laid their last stretch.
    released: Vec<Handle>,
    /// The latest play, and the seconds since it ended.
    latest: Option<(Handle, f64)>,
}

struct Preview {
    handle: Handle,
    /// Seconds along the path.
    clock: f64,
}

impl Stage {
    pub fn new(library: Library, world: World) -> Self {
        let mut stage = Self {
            pointer: middle(world.view()),
            library,
            world,
            selected: None,
            paused: false,
            slow: false,
            repeating: false,
            controls: Controls::default(),
            holds_target: false,
            preview: None,
            last_click: None,
            held: None,
            released: Vec::new(),
            latest: None,
        };
        stage.select(stage.library.first().cloned());
        stage
    }

    /// The last good version of the selected effect.
    pub fn effect(&self) -> Option<&Effect> {
        self.library.effects.entry(self.selected.as_ref()?)?.effect()
    }

    /// The instances that were left running, for a right click to stop.
    pub fn placed(&self) -> impl Iterator<Item = &Instance> {
        self.world.instances().filter(|instance| {
            let handle = Some(instance.handle());
            instance.is_emitting()
                && instance.effect().kind() != Kind::OneShot
                && handle != self.preview.as_ref().map(|preview| preview.handle)
                && handle != self.held
        })
    }

    /// Whether the next frame can differ from the last without any input.
    pub fn is_moving(&self) -> bool {
        !self.paused && self.world.instances().next().is_some()
    }

    pub fn act(&mut self, action: Action) {
        match action {
            Action::SelectKey(key) => {
                let entry = self.library.effects.entries().find(|entry| entry.key() == Some(key));
                if let Some(name) = entry.map(|entry| entry.name().to_owned()) {
                    self.select(Some(name));
                }
            }
            Action::SelectStep(step) => {
                let names = self.library.names();
                if let Some(row) = self.selected.as_ref().and_then(|name| self.library.row_of(name))
                {
                    let row = (row as isize + step).rem_euclid(names.len() as isize) as usize;
                    self.select(Some(names[row].clone()));
                }
            }
            Action::Point(pointer) => {
                self.pointer = pointer;
                self.held.inspect(|&held| self.world.move_to(held, pointer));
                if self.holds_target {
                    self.act(Action::PlaceTarget);
                }
            }
            Action::Press => {
                self.act(Action::Release);
                self.last_click = Some(self.pointer);
                self.held = self.play(self.pointer);
                self.end_preview();
            }
            Action::Release => self.released.extend(self.held.take()),
            Action::StopNearest => self.stop_nearest(),
            Action::Turn(notches) => self.control(|controls, _| controls.turn(notches)),
            Action::ToggleMirror => self.control(|controls, _| controls.mirrored ^= true),
            Action::HoldTarget(is_held) => {
                self.holds_target = is_held;
                self.act(Action::PlaceTarget);
            }
            Action::PlaceTarget => self.control(|controls, pointer| controls.place_target(pointer)),
            Action::Adjust(share) => {
                if let Some(effect) = self.effect().cloned() {
                    self.control(|controls, _| controls.adjust(&effect, share));
                }
            }
            Action::Clear => {
                self.world.clear();
                (self.preview, self.latest, self.repeating) = (None, None, false);
            }
            Action::TogglePause => self.paused ^= true,
            Action::ToggleSlow => self.slow ^= true,
            Action::ToggleRepeat => {
                self.repeating ^= true;
                if self.repeating && self.preview.is_none() && self.kind() != Some(Kind::Endless) {
                    self.play_again();
                }
            }
            Action::ToggleLight | Action::ToggleHelp | Action::OpenWorkbench | Action::Dismiss => {}
        }
    }

    /// Brings saves to what is running.
    pub fn reload(&mut self, changes: &[Change]) {
        for change in changes {
            match change {
                Change::Loaded(effect) => self.world.reload(effect),
                Change::Removed(name) => {
                    self.handles_of(name, |_| true).into_iter().for_each(|it| self.world.kill(it));
                }
                _ => {}
            }
        }
    }

    /// Like [`Stage::reload`], and shows the effect where only one was saved.
    pub fn apply(&mut self, changes: &[Change]) {
        self.reload(changes);
        let loaded = changes.iter().filter_map(|change| match change {
            Change::Loaded(effect) => Some(effect),
            _ => None,
        });
        let loaded: Vec<&Effect> = loaded.collect();
        if let [effect] = loaded[..] {
            self.show_saved(effect);
        } else if self.selected.as_ref().is_none_or(|name| self.library.row_of(name).is_none()) {
            self.select(self.library.first().cloned());
        }
    }

    /// `elapsed` is in real seconds.
    pub fn update(&mut self, elapsed: f64) {
        let speed = if self.slow { SLOW_MOTION } else { 1.0 };
        let dt = if self.paused { 0.0 } else { elapsed.min(MAX_STEP) * speed };
        if let Some(preview) = &mut self.preview {
            preview.clock += dt;
            let (handle, clock) = (preview.handle, preview.clock);
            self.world.move_to(handle, self.preview_point(clock));
        }
        self.world.update(dt);
        self.world.take_events().for_each(drop);
        for handle in std::mem::take(&mut self.released) {
            if self.world.instance(handle).is_some_and(|it| it.effect().kind() == Kind::Trail) {
                self.world.stop(handle);
            }
        }
        self.repeat_when_rested(dt);
    }

    /// The view's size in logical pixels.
    pub fn resize(&mut self, size: [f32; 2]) {
        self.world.set_view(View { origin: [0.0, 0.0], size });
        self.control(|_, _| {});
        if let Some(Preview { handle, clock }) = self.preview {
            self.world.teleport(handle, self.preview_point(clock));
        }
    }

    /// `change` is also given the pointer.
    fn control(&mut self, change: impl FnOnce(&mut Controls, [f32; 2])) {
        change(&mut self.controls, self.pointer);
        let in_hand =
            self.held.into_iter().chain(self.preview.as_ref().map(|preview| preview.handle));
        self.controls.apply(&mut self.world, in_hand);
    }

    fn kind(&self) -> Option<Kind> {
        self.effect().map(Effect::kind)
    }

    pub fn select(&mut self, name: Option<String>) {
        self.end_preview();
        (self.selected, self.latest) = (name, None);
        let is_on_screen = |effect: &Effect| is_weather(effect) && self.is_running(effect);
        if !self.effect().is_some_and(is_on_screen) {
            let handle = self.play(self.preview_point(0.0));
            self.preview = handle.map(|handle| Preview { handle, clock: 0.0 });
        }
    }

    fn show_saved(&mut self, effect: &Effect) {
        let name = Some(effect.name().to_owned());
        match effect.kind() {
            Kind::OneShot if self.last_click.is_some() => {
                self.end_preview();
                self.selected = name;
                self.play_again();
            }
            Kind::Endless | Kind::Trail if self.is_running(effect) => {
                if self.selected != name {
                    self.end_preview();
                    (self.selected, self.latest) = (name, None);
                }
            }
            _ => self.select(name),
        }
    }

    fn end_preview(&mut self) {
        // A preview that was stopped has handed over to a click, and its particles stay.
        let preview = self.preview.take().and_then(|preview| self.world.instance(preview.handle));
        if let Some(preview) = preview.filter(|it| it.is_emitting() || !is_weather(it.effect())) {
            self.world.kill(preview.handle());
        }
    }

    /// Plays the selected effect. Weather that is already falling carries on in the new instance,
    /// so a click brings its local part without a second blizzard or a jump.
    fn play(&mut self, position: [f32; 2]) -> Option<Handle> {
        let effect = self.effect()?.clone();
        let mut play = Play::at(position);
        if is_weather(&effect) {
            let takes_over = self.is_running(&effect);
            for earlier in self.handles_of(effect.name(), |_| true) {
                if takes_over { self.world.stop(earlier) } else { self.world.kill(earlier) }
            }
            if takes_over {
                play = play.without_prewarm();
            }
        }
        let handle = self.controls.play(&mut self.world, &effect, play);
        self.latest = Some((handle, 0.0));
        Some(handle)
    }

    fn play_again(&mut self) {
        let handle = self.play(self.last_click.unwrap_or(middle(self.world.view())));
        self.released.extend(handle);
    }

    fn repeat_when_rested(&mut self, dt: f64) {
        let is_endless = self.kind() == Some(Kind::Endless);
        let Some((latest, rested)) = &mut self.latest else { return };
        if is_endless || self.world.instance(*latest).is_some() {
            return;
        }
        *rested += dt;
        if *rested >= REST && self.preview.is_some() {
            self.select(self.selected.clone());
        } else if *rested >= REST && self.repeating {
            self.play_again();
        }
    }

    fn stop_nearest(&mut self) {
        let distance = |instance: &&Instance| {
            let [x, y] = instance.position();
            (x - self.pointer[0]).hypot(y - self.pointer[1])
        };
        let nearest =
            self.placed().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(Instance::handle);
        if let Some(handle) = nearest.or_else(|| Some(self.preview.take()?.handle)) {
            self.world.stop(handle);
        }
    }

    /// The middle or, for an effect that needs motion to show, a figure of eight through it.
    fn preview_point(&self, clock: f64) -> [f32; 2] {
        let view = self.world.view();
        let [x, y] = middle(view);
        if !self.effect().is_some_and(Effect::uses_motion) {
            return [x, y];
        }
        let [dx, dy] = showcase::path(clock / showcase::LAP, view.size[0].min(view.size[1]) * 0.32);
        [x + dx, y + dy]
    }

    fn is_running(&self, effect: &Effect) -> bool {
        !self.handles_of(effect.name(), Instance::is_emitting).is_empty()
    }

    fn handles_of(&self, name: &str, wanted: fn(&Instance) -> bool) -> Vec<Handle> {
        let instances =
            self.world.instances().filter(|it| it.effect().name() == name && wanted(it));
        instances.map(Instance::handle).collect()
    }
}

/// An endless effect that fills the view, so that one instance is all anyone wants.
fn is_weather(effect: &Effect) -> bool {
    effect.kind() == Kind::Endless && effect.fills_view()
}

fn middle(view: View) -> [f32; 2] {
    view.size.map(|side| side / 2.0)
}

#[cfg(test)]
mod tests;
