//! The owner's page, over plain HTTP. `.ci/page` drives it in a real browser.

mod access;
mod deciding;
mod showing;

use crate::support::*;

const OWNER: &str = "the-owners-own-token-0123456789abcdef";
const AGENT: &str = "the-agents-own-token-0123456789abcdef";
const CALLERS: &str = "callers:
  - {name: owner, token: '${OWNER_TOKEN}', approve: true}
  - {name: agent, token: '${AGENT_TOKEN}', scope: propose}
";

/// In the order in which they must stop.
struct Household {
    owner: Browser,
    agent: Client,
    world: World,
}

impl Household {
    fn new() -> Self {
        Self::with("")
    }

    fn with(more_yaml: &str) -> Self {
        let mut world = World::configured(&format!("{CALLERS}{more_yaml}"));
        world.set("OWNER_TOKEN", OWNER).set("AGENT_TOKEN", AGENT);
        let agent = Client::over_http(world.listen(&[]), MODERN, Some(AGENT.into()));
        let mut owner = Browser::new(&agent.process);
        assert_eq!(owner.sign_in(OWNER, "/").status, 303);
        owner.get("/proposals");
        Self { owner, agent, world }
    }

    fn stranger(&self) -> Browser {
        Browser::new(&self.agent.process)
    }

    /// The path of a proposal to stop monitoring Dune.
    fn propose(&mut self) -> String {
        self.propose_call("radarr.movie_edit", json!({ "radarr_ids": [1], "monitored": false }))
    }

    fn propose_call(&mut self, tool: &str, arguments: Value) -> String {
        format!("/proposals/{}", text(&self.agent.call(tool, arguments)["proposal_id"]))
    }

    /// The path of the newest change.
    fn last_change(&self) -> String {
        let log = self.world.call("stack.audit_log", &json!({}), &[]);
        format!("/audit/{}", text(&log["items"][0]["change_id"]))
    }
}
