//! An MCP client that holds every answer to the rules that all tools share.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use regex_lite::Regex;
use tempfile::NamedTempFile;

use super::{Value, agent, eventually, examples, json, list, text};

pub const MODERN: &str = "2026-07-28";

/// What the demo's indexers quote in their links and errors.
const DEMO_PASSKEY: &str = "5ec2e75ec2e75ec2e75ec2e75ec2e700";

/// A running server, whose log is searched for secrets at the end.
pub struct Process {
    child: Child,
    stdout: BufReader<ChildStdout>,
    log: NamedTempFile,
    secrets: Vec<String>,
}

impl Process {
    pub fn spawn(mut command: Command, mut secrets: Vec<String>) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log.reopen().unwrap())
            .spawn()
            .unwrap();
        secrets.push(DEMO_PASSKEY.to_owned());
        Self { stdout: BufReader::new(child.stdout.take().unwrap()), child, log, secrets }
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn send(&mut self, message: &Value) {
        self.write(format!("{message}\n"));
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        serde_json::from_str(&line)
            .unwrap_or_else(|_| panic!("not protocol: {line:?}\n{}", self.log()))
    }

    /// Closes its input, and returns the rest of its output.
    pub fn finish(&mut self) -> (ExitStatus, Vec<Value>) {
        drop(self.child.stdin.take());
        let mut rest = String::new();
        self.stdout.read_to_string(&mut rest).unwrap();
        (
            self.child.wait().unwrap(),
            rest.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
        )
    }

    pub fn terminate(&self) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill {}", self.child.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    /// How much it has read so far, from files, pipes and sockets.
    #[cfg(target_os = "linux")]
    pub fn bytes_read(&self) -> u64 {
        let counts = std::fs::read_to_string(format!("/proc/{}/io", self.child.id())).unwrap();
        counts.lines().find_map(|line| line.strip_prefix("rchar: ")?.parse().ok()).unwrap()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    /// The address that it listens on, once it does.
    pub fn mcp_url(&self) -> String {
        eventually(|| {
            Some(self.log().split_once("listening on ")?.1.split_once('\n')?.0.to_owned())
        })
    }

    fn assert_no_secret(&self, output: &str) {
        if let Some(secret) = self.secrets.iter().find(|secret| output.contains(*secret)) {
            panic!("{secret} got out: {output}");
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
        if !std::thread::panicking() {
            self.assert_no_secret(&self.log());
            assert!(!self.log().contains("panicked"), "{}", self.log());
        }
    }
}

pub struct Client {
    pub process: Process,
    /// As `tools/list` gave them.
    pub tools: Vec<Value>,
    /// The answer to `initialize` or `server/discover`.
    pub greeting: Value,
    revision: &'static str,
    http: Option<(String, Option<String>)>,
    last_id: u64,
}

impl Client {
    pub fn over_stdio(process: Process, revision: &'static str) -> Self {
        Self::open(process, revision, None)
    }

    pub fn over_http(process: Process, revision: &'static str, token: Option<String>) -> Self {
        let url = process.mcp_url();
        Self::open(process, revision, Some((url, token)))
    }

    fn open(
        process: Process,
        revision: &'static str,
        http: Option<(String, Option<String>)>,
    ) -> Self {
        let mut client =
            Self { process, tools: Vec::new(), greeting: Value::Null, revision, http, last_id: 0 };
        if revision == MODERN {
            client.greeting = client.request("server/discover", json!({}))["result"].take();
        } else {
            client.greeting = client
                .request("initialize", Self::initialize(revision)["params"].take())["result"]
                .take();
            client.deliver(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        }
        client.tools = list(&client.request("tools/list", json!({}))["result"]["tools"]).to_vec();
        client
    }

    pub fn initialize(revision: &str) -> Value {
        let params = json!({ "protocolVersion": revision, "capabilities": {}, "clientInfo": { "name": "tests", "version": "1" } });
        json!({ "jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": params })
    }

    pub fn message(&mut self, method: &str, mut params: Value) -> Value {
        if self.revision == MODERN {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": MODERN,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": { "name": "tests", "version": "1" },
            });
        }
        self.last_id += 1;
        json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params })
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let message = self.message(method, params);
        let response = self.deliver(&message).unwrap_or_else(|| self.process.receive());
        assert_eq!(response["id"], message["id"], "{response}");
        response
    }

    /// Over HTTP, the answer comes back at once.
    fn deliver(&mut self, message: &Value) -> Option<Value> {
        let Some((url, token)) = &self.http else {
            self.process.send(message);
            return None;
        };
        let headers = [
            ("content-type", Some("application/json".to_owned())),
            ("accept", Some("application/json, text/event-stream".to_owned())),
            ("mcp-protocol-version", Some(self.revision.to_owned())),
            ("mcp-method", Some(text(&message["method"]).to_owned())),
            ("mcp-name", message["params"]["name"].as_str().map(String::from)),
            ("authorization", token.as_ref().map(|token| format!("Bearer {token}"))),
        ];
        let headers = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let request =
            headers.fold(agent().post(url), |request, (name, value)| request.header(name, value));
        let body = request.send(message.to_string()).unwrap().body_mut().read_to_string().unwrap();
        Some(serde_json::from_str(&body).unwrap_or(json!(body)))
    }

    /// Starts a call over stdio without waiting for its answer.
    pub fn start(&mut self, tool: &str, arguments: Value) {
        let message = self.message("tools/call", json!({ "name": tool, "arguments": arguments }));
        self.process.send(&message);
    }

    /// The envelope that the tool answers with.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let carried =
            if tool.contains("call_") { arguments["tool_name"].clone() } else { Value::Null };
        let response = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        let result = &response["result"];
        let shown = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}"));
        let envelope: Value = serde_json::from_str(shown).unwrap();

        assert_eq!(shown, envelope.to_string(), "the text is compact JSON");
        assert!(
            shown.chars().count() <= 25_000,
            "{tool} gave {} characters",
            shown.chars().count()
        );
        // What a script returns is its own affair, and no schema's.
        let mut ours = envelope.clone();
        if envelope["artifacts"].is_array() {
            ours.as_object_mut().unwrap().remove("result");
        }
        assert!(!has_null(&ours), "absent values are left out: {shown}");
        self.process.assert_no_secret(shown);
        if envelope["ok"] == true {
            assert_eq!(
                (&result["structuredContent"], &result["isError"]),
                (&envelope, &json!(false))
            );
            Self::assert_fits_schema(carried.as_str().unwrap_or(tool), &ours);
        } else {
            assert_eq!(
                (&result["structuredContent"], &result["isError"]),
                (&Value::Null, &json!(true))
            );
            assert!(
                !text(&envelope["error"]["hint"]).is_empty()
                    && envelope["error"]["retryable"].is_boolean()
            );
            assert_ne!(envelope["error"]["code"], "internal", "{shown}");
        }
        for hint in [&envelope["hint"], &envelope["error"]["hint"]] {
            assert_names_real_tools(hint.as_str().unwrap_or_default());
        }
        envelope
    }

    /// Confirms the plan, if one comes back.
    pub fn call_and_confirm(&mut self, tool: &str, arguments: Value) -> Value {
        match self.call(tool, arguments.clone()) {
            plan if plan["needs_confirm"] == true => {
                self.call(tool, super::confirmed(&arguments, &plan))
            }
            result => result,
        }
    }

    pub fn tool(&self, name: &str) -> Option<&Value> {
        self.tools
            .iter()
            .find(|tool| text(&tool["name"]).replace('.', "_") == name.replace('.', "_"))
    }

    /// More strictly than a client would: a field that the schema does not name is a breach too.
    fn assert_fits_schema(tool: &str, envelope: &Value) {
        let is_it =
            |listed: &&Value| examples::name(listed).replace('.', "_") == tool.replace('.', "_");
        let mut schema = examples::catalogue().iter().find(is_it).unwrap()["outputSchema"].clone();
        close(&mut schema);
        if let Err(breach) = jsonschema::validate(&schema, envelope) {
            panic!("{tool} breaks its output schema at {}: {breach}", breach.instance_path());
        }
    }
}

fn close(schema: &mut Value) {
    // One with no properties is a free-form object.
    if let Some(Value::Object(properties)) = schema.get_mut("properties")
        && !properties.is_empty()
    {
        properties.values_mut().for_each(close);
        schema["additionalProperties"] = false.into();
    }
    schema.get_mut("items").map(close);
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::Array(values) => values.iter().any(has_null),
        Value::Object(fields) => fields.values().any(has_null),
        other => other.is_null(),
    }
}

pub fn assert_names_real_tools(prose: &str) {
    thread_local! {
        static TOOL_NAME: Regex =
            Regex::new(r"(?:^|[^\w./])((?:sonarr|radarr|lidarr|prowlarr|jellyfin|bazarr|chaptarr|seerr|qbittorrent|sabnzbd|plex|tautulli|unraid|stack|issue)\.[a-z_]+)").unwrap();
    }
    TOOL_NAME.with(|pattern| {
        for found in pattern.captures_iter(prose) {
            let name = &found[1];
            // A page of the manual, or one of a script's functions.
            let is_called = prose.split_at(found.get(1).unwrap().end()).1.starts_with('(');
            if name.ends_with(".md") || is_called {
                continue;
            }

            assert!(
                examples::catalogue().iter().any(|tool| tool["name"] == name),
                "there is no {name}: {prose}"
            );
        }
    });
}
