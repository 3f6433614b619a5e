//! What only a terminal gets: the question, colours, bars and the spinner.

use rexpect::session::{PtySession, spawn_command};

use crate::support::*;

fn on_terminal(world: &mut World, arguments: &str) -> PtySession {
    world.set("TERM", "xterm").set("ARRSTACK_LOG_LEVEL", "info");
    spawn_command(world.command(&arguments.split(' ').collect::<Vec<_>>()), Some(60_000)).unwrap()
}

const DELETE: &str = "radarr movie-delete --radarr-id 1 --delete-files";

#[test]
fn a_delete_shows_its_plan_and_goes_by_the_answer() {
    // Neither setting binds a person who is asked.
    let mut world = World::configured(
        "policy: {token_delete_limit: {titles: 0}}\npermissions: {fallback: deny}",
    );
    for (answer, outcome, deletes) in [
        ("", "Nothing was changed", 0),
        ("no", "Nothing was changed", 0),
        ("Y", "Deleted \"Dune\"", 1),
    ] {
        let mut terminal = on_terminal(&mut world, DELETE);
        assert_says(&terminal.exp_string("[y/N]").unwrap(), &["Erase its whole folder", "12.8 GB"]);
        terminal.send_line(answer).unwrap();
        assert_says(&terminal.exp_eof().unwrap(), &[outcome]);
        assert_eq!(world.demo.writes().len(), deletes);
    }
}

#[test]
fn a_yes_is_for_the_plan_that_was_shown() {
    let mut world = World::new();
    let mut terminal = on_terminal(&mut world, DELETE);
    terminal.exp_string("[y/N]").unwrap();
    world.demo.patch("radarr", "titles/1", json!({ "add_file": true }));
    terminal.send_line("y").unwrap();
    assert_says(&terminal.exp_eof().unwrap(), &["Things have changed"]);
    assert_eq!(world.demo.writes(), [] as [Value; 0]);
}

#[test]
fn a_slow_call_spins_and_colour_obeys_no_color() {
    let mut world = World::new();
    world.demo.fault_times(
        "sonarr",
        "GET /api/v3/queue",
        Some(1),
        json!({ "kind": "delay", "millis": 1000 }),
    );
    assert_says(
        &on_terminal(&mut world, "sonarr queue").exp_eof().unwrap(),
        &["Waiting for the server", "\x1b[1m", " 40%"],
    );
    assert!(
        !on_terminal(world.set("NO_COLOR", "1"), "sonarr queue")
            .exp_eof()
            .unwrap()
            .contains("\x1b[1m")
    );
}

#[test]
fn approving_shows_the_plan_and_goes_by_the_answer() {
    let mut world = World::configured("permissions: {fallback: approval}");
    let parked = world.stdio(&[]).call("radarr.movie_delete", json!({ "radarr_id": 1 }));
    let approve = format!("proposals approve {}", text(&parked["proposal_id"]));
    for (answer, outcome, deletes) in [("n", "It still waits", 0), ("y", "applied", 1)] {
        let mut terminal = on_terminal(&mut world, &approve);
        assert_says(&terminal.exp_string("[y/N]").unwrap(), &["local proposes", "\"Dune\" (2021)"]);
        terminal.send_line(answer).unwrap();
        assert_says(&terminal.exp_eof().unwrap(), &[outcome]);
        assert_eq!(world.demo.writes().len(), deletes);
    }
}
