//! Every write can wait for the owner, and be approved from another process.

use super::*;

#[test]
fn every_write_is_parked_and_then_applied_once() {
    for tool in writes() {
        let world = World::configured("permissions: {confirm_scope: write, fallback: approval}");
        let mut client = world.stdio(&QUICK);
        let arguments = arguments(tool, &mut client);
        let parked = client.call(name(tool), arguments);
        assert_has(
            &parked,
            json!({ "needs_approval": true, "needs_confirm": null, "confirm_token": null }),
        );
        assert_eq!(world.demo.writes(), [] as [Value; 0], "{} did not wait", name(tool));

        let approve = ["proposals", "approve", text(&parked["proposal_id"]), "--yes", "--json"];
        let approved = world.run(&approve).json();
        assert_has(&approved, json!({ "ok": true, "status": "applied", "tool": name(tool) }));
        assert_ne!(approved["verified"], false, "{approved}");
        let sent = world.demo.writes().len();
        assert_eq!(world.run(&approve).code, 1);
        assert!(sent > 0 && world.demo.writes().len() == sent, "{}", name(tool));
    }
}
