//! Cameras from a file, and edits to it.

use std::path::Path;
use std::time::Instant;

use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer, Assets, Handle};
use bevy_camswarm::camswarm_scene::Reloaded;

use super::*;

const PATH: &str = "cameras.toml";
const CAMERAS: &str = r#"
[[camera]]
name = "walk"
body = { type = "third_person", distance = 4, shoulder = [0, 0, 0], halflife = 0 }
aim = { type = "steered" }

[[camera]]
name = "tower"
body = { type = "fixed", position = [1, 2, 30] }

[[blend]]
to = "tower"
duration = 0

[[sequence]]
name = "intro"
shots = [{ camera = "tower", duration = 0.25 }]
"#;
const TOWER: Vec3 = Vec3::new(1.0, 30.0, -2.0);

struct Editing {
    game: Game,
    folder: Dir,
}

impl Editing {
    /// A game whose view waits for a file of this text.
    fn new(text: &str) -> Self {
        let (mut game, folder) = (Game::with(CamswarmPlugin::new(), CameraTarget::EveryFrame, []), Dir::default());
        folder.insert_asset_text(Path::new(PATH), text);
        let reader = MemoryAssetReader { root: folder.clone() };
        game.app
            .register_asset_source(AssetSourceId::Default, AssetSourceBuilder::new(move || Box::new(reader.clone())))
            .add_plugins(AssetPlugin { watch_for_changes_override: Some(false), ..Default::default() })
            .add_plugins(CamswarmAssetPlugin);
        let world = game.app.world_mut();
        world.despawn(game.view);
        let file = world.resource::<AssetServer>().load(PATH);
        game.view = world.spawn((CamerasFrom(file), Follows(game.hero))).id();
        Self { game, folder }
    }

    fn loaded() -> Self {
        let mut editing = Self::new(CAMERAS);
        editing.outcome().unwrap();
        editing
    }

    fn file(&self) -> Handle<CameraFile> {
        self.game.app.world().get::<CamerasFrom>(self.game.view).unwrap().0.clone()
    }

    /// Runs until another thread has read the file.
    fn outcome(&mut self) -> Result<Reloaded, String> {
        let start = Instant::now();
        loop {
            self.game.after(1);
            if let Some(CamerasLoaded { result, .. }) = self.game.messages().pop() {
                return result.map_err(|error| error.to_string());
            }
            assert!(start.elapsed().as_secs() < 60, "the file was never read");
            std::thread::yield_now();
        }
    }

    /// Bevy's watcher of files ends in the same call.
    fn write(&self, bytes: &[u8]) {
        self.folder.insert_asset(Path::new(PATH), bytes.to_vec());
        self.game.app.world().resource::<AssetServer>().reload(PATH);
    }

    fn edit(&mut self, text: &str) -> Result<Reloaded, String> {
        self.write(text.as_bytes());
        self.outcome()
    }
}

#[test]
fn a_view_has_a_files_cameras_blends_and_sequences_by_name() {
    let Editing { mut game, .. } = Editing::loaded();
    assert_near(game.after(0).translation(), 4.0 * Vec3::Z);
    game.tell(|view| view.play("intro"));
    assert_near(game.after(1).translation(), TOWER);
    game.tell(|view| view.stop().activate("tower").activate("towre"));
    let [refusal] = &game.refusals()[..] else { panic!() };
    assert!(refusal.contains("(`tower`, `walk`), not `towre`"), "{refusal}");
    assert_near(game.after(200).translation(), TOWER);
    let names = game.app.world().get::<ViewNames>(game.view).unwrap();
    assert_eq!(names.camera_name(names.camera("walk").unwrap()), Some("walk"));
}

#[test]
fn a_view_keeps_its_angles_through_an_edit_and_eases_to_the_new_distance() {
    let mut editing = Editing::loaded();
    editing.game.tell(|view| view.orbit(90.0, 0.0));
    assert_near(editing.game.after(1).translation(), 4.0 * Vec3::X);
    assert_eq!(editing.edit(&CAMERAS.replace("distance = 4", "distance = 8")).unwrap().cameras.changed, ["walk"]);
    // The ease is a symmetric one of half a second, and has had one frame.
    assert!(editing.game.after(0).translation().x < 4.05);
    assert_near(editing.game.after(35).translation(), 6.0 * Vec3::X);
    assert_near(editing.game.after(37).translation(), 8.0 * Vec3::X);
}

#[test]
fn a_bad_edit_names_its_line_and_changes_nothing() {
    let mut editing = Editing::loaded();
    let further = CAMERAS.replace("distance = 4", "distance = 8");
    let error = editing.edit(&further.replace("\"fixed\"", "\"fxed\"")).unwrap_err();
    assert!(error.contains("cameras.toml:9:") && error.contains("fxed"), "{error}");
    assert_near(editing.game.after(100).translation(), 4.0 * Vec3::Z);

    editing.write(b"\0\x01\xff\0\0");
    let error = editing.outcome().unwrap_err();
    assert!(error.contains(PATH), "{error}");
    assert_near(editing.game.after(100).translation(), 4.0 * Vec3::Z);

    editing.edit(&further).unwrap();
    assert_near(editing.game.after(100).translation(), 8.0 * Vec3::Z);
}

#[test]
fn a_view_waits_for_a_file_that_is_bad_at_first() {
    let mut editing = Editing::new("[[camera]");
    editing.outcome().unwrap_err();
    assert_eq!(editing.game.engine().view_count(), 0);
    editing.edit(CAMERAS).unwrap();
    assert_near(editing.game.after(0).translation(), 4.0 * Vec3::Z);
}

#[test]
fn a_new_camera_reaches_the_view_and_a_removed_one_leaves_it() {
    let mut editing = Editing::loaded();
    let drone = "[[camera]]\nname = 'drone'\nbody = { type = 'fixed', position = [7, 0, 7] }";
    editing.edit(&format!("{CAMERAS}{drone}")).unwrap();
    assert_near(editing.game.after(200).translation(), 4.0 * Vec3::Z);
    editing.game.tell(|view| view.activate("drone"));
    assert_near(editing.game.after(200).translation(), Vec3::new(7.0, 7.0, 0.0));
    editing.edit(CAMERAS).unwrap();
    assert_near(editing.game.after(200).translation(), 4.0 * Vec3::Z);
    assert_eq!(editing.game.app.world().get::<ViewNames>(editing.game.view).unwrap().camera("drone"), None);
}

#[test]
fn a_view_outlasts_an_editor_that_empties_the_file_before_it_writes() {
    let mut editing = Editing::loaded();
    // Whether that counts as a mistake or as no cameras, the picture must hold.
    _ = editing.edit("");
    assert_near(editing.game.after(10).translation(), 4.0 * Vec3::Z);
    editing.edit(&CAMERAS.replace("distance = 4", "distance = 8")).unwrap();
    assert_near(editing.game.after(200).translation(), 8.0 * Vec3::Z);
}

#[test]
fn a_view_of_a_loaded_file_takes_commands_at_once() {
    let mut editing = Editing::loaded();
    let (file, game) = (editing.file(), &mut editing.game);
    let mut commands = game.app.world_mut().commands();
    game.view = commands.spawn(CamerasFrom(file)).id();
    commands.view(game.view).activate("tower");
    game.app.world_mut().flush();
    assert_near(game.after(1).translation(), TOWER);
    assert_eq!(game.engine().camera_count(), 2, "views share a file's cameras");
}

#[test]
fn another_file_starts_a_new_view_and_the_last_handle_takes_its_cameras_along() {
    let Editing { mut game, .. } = Editing::loaded();
    let text = r#"{ "camera": [{ "name": "post", "body": { "type": "fixed", "position": [5, 0, 0] } }] }"#;
    let other = game.app.world_mut().resource_mut::<Assets<_>>().add(CameraFile::new("other.json", text));
    game.put(game.view, CamerasFrom(other));
    assert_near(game.after(3).translation(), 5.0 * Vec3::X);
    game.app.world_mut().despawn(game.view);
    // The loader's thread may hold the first handle a little longer.
    let start = Instant::now();
    while game.engine().camera_count() > 0 {
        game.app.update();
        assert!(start.elapsed().as_secs() < 60, "the cameras never left");
    }
    assert_eq!((game.engine().view_count(), game.refusals()), (0, Vec::new()));
}

#[test]
fn the_plugin_does_without_bevys_assets() {
    let mut game = Game::new(chase(0.0));
    game.app.add_plugins(CamswarmAssetPlugin).finish();
    assert_near(game.after(1).translation(), BEHIND);
}
