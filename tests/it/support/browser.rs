//! As much of a browser as the owner's page needs: one cookie, and forms.

use http::{HeaderMap, Request};

use super::Process;

pub struct Browser {
    pub origin: String,
    pub cookie: String,
    /// Sent with every request.
    pub headers: Vec<(&'static str, String)>,
    /// Of the last page that had a form.
    pub csrf: String,
}

#[derive(Debug)]
pub struct Page {
    pub status: u16,
    pub headers: HeaderMap,
    pub html: String,
}

impl Page {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn hidden(&self, field: &str) -> Option<&str> {
        Some(self.html.split_once(&format!("name=\"{field}\" value=\""))?.1.split_once('"')?.0)
    }
}

impl Browser {
    pub fn new(server: &Process) -> Self {
        let origin = server.mcp_url().replace("/mcp", "");
        Self { origin, cookie: String::new(), headers: Vec::new(), csrf: String::new() }
    }

    pub fn sign_in(&mut self, token: &str, next: &str) -> Page {
        self.get("/sign-in");
        self.post("/sign-in", &[("token", token), ("next", next)])
    }

    pub fn get(&mut self, path: &str) -> Page {
        self.send("GET", path, String::new())
    }

    /// Follows no redirect.
    pub fn post(&mut self, path: &str, fields: &[(&str, &str)]) -> Page {
        let mut form = url::form_urlencoded::Serializer::new(String::new());
        let form = form.append_pair("csrf", &self.csrf).extend_pairs(fields).finish();
        self.send("POST", path, form)
    }

    /// The page that the form's answer leads to.
    #[track_caller]
    pub fn submit(&mut self, path: &str, fields: &[(&str, &str)]) -> String {
        let answer = self.post(path, fields);
        assert_eq!(answer.status, 303, "{answer:?}");
        self.get(answer.header("location")).html
    }

    fn send(&mut self, method: &str, path: &str, form: String) -> Page {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent = ureq::Agent::from(config.max_redirects(0).build());
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.origin))
            .header("cookie", &self.cookie)
            .header("content-type", "application/x-www-form-urlencoded");
        let request =
            self.headers.iter().fold(request, |it, (name, value)| it.header(*name, value));
        let response = match method {
            "GET" => agent.run(request.body(()).unwrap()),
            _ => agent.run(request.body(form).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        let html = body.read_to_string().unwrap();
        let page = Page { status: head.status.as_u16(), headers: head.headers, html };
        if let Some((cookie, _)) = page.header("set-cookie").split_once(';') {
            self.cookie = cookie.to_owned();
        }
        if let Some(csrf) = page.hidden("csrf") {
            self.csrf = csrf.to_owned();
        }
        page
    }
}
