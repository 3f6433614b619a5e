//! How a request over HTTP becomes a caller: by a named token, a gateway or an OAuth provider.

mod gateway;
mod named;
mod oauth;
mod opaque;
mod provider;
mod settings;

use crate::support::*;

const FAMILY_TOKEN: &str = "the-family-token-0123456789";

#[derive(Debug)]
struct Reply {
    status: u16,
    challenge: String,
    body: String,
}

fn send(server: &Process, headers: &[(&str, &str)], method: &str, params: Value) -> Reply {
    let request = agent().post(server.mcp_url()).header("content-type", "application/json");
    let request =
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    let mut response = request.send(message.to_string()).unwrap();
    let challenge = response.headers().get("www-authenticate");
    Reply {
        status: response.status().as_u16(),
        challenge: challenge.map(|it| it.to_str().unwrap().to_owned()).unwrap_or_default(),
        body: response.body_mut().read_to_string().unwrap(),
    }
}

fn list_tools(server: &Process, headers: &[(&str, &str)]) -> Reply {
    send(server, headers, "tools/list", json!({}))
}

fn bearing(server: &Process, token: &str) -> Reply {
    list_tools(server, &[("authorization", &format!("Bearer {token}"))])
}

impl Reply {
    /// What the listed tools let the caller do in Sonarr and Radarr, such as `sonarr:write`.
    #[track_caller]
    fn rights(&self) -> String {
        assert_eq!(self.status, 200, "{self:?}");
        let listing: Value = serde_json::from_str(&self.body).unwrap();
        let tools = list(&listing["result"]["tools"]);
        let names = Vec::from_iter(tools.iter().map(|tool| text(&tool["name"]).replace('.', "_")));
        let highest = |(service, noun)| {
            let verbs = [("delete", "admin"), ("add", "write"), ("search", "read")];
            let is_listed = |verb: &str| names.contains(&format!("{service}_{noun}_{verb}"));
            let (_, scope) = verbs.into_iter().find(|(verb, _)| is_listed(verb))?;
            Some(format!("{service}:{scope}"))
        };
        let services = [("sonarr", "series"), ("radarr", "movie")];
        Vec::from_iter(services.into_iter().filter_map(highest)).join(" ")
    }

    #[track_caller]
    fn assert_invalid(&self, why: &str) {
        assert_eq!(self.status, 401, "{why}: {self:?}");
        assert_says(&self.challenge, &[r#"error="invalid_token""#]);
        assert_says(&self.body, &[why]);
    }

    #[track_caller]
    fn assert_forbidden(&self, caller: &str) {
        assert_eq!(self.status, 403, "{self:?}");
        assert_says(&self.challenge, &[r#"error="insufficient_scope""#]);
        assert_says(&self.body, &[&format!("\"{caller}\"")]);
    }
}
