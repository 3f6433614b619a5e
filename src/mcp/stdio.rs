//! MCP over standard input and output.
//!
//! rmcp's own transport drops calls that are running when input ends, and passes over malformed
//! lines in silence. This one answers everything that it was asked.

use std::collections::{HashMap, HashSet, VecDeque};
use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, mpsc};
use std::thread;

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ErrorCode, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer, ServiceExt};
use serde::Serialize;
use serde_json::json;
use tokio::sync::mpsc::{Receiver, Sender};
use tokio_util::sync::CancellationToken;

use super::frame::{self, Entry, Frame, LARGEST_FRAME};
use super::handler::Handler;
use super::listing::Splices;
use super::shutdown::serve_until_done;
use crate::config::Server;
use crate::pipeline::Pipeline;

const FRAMES_READ_AHEAD: usize = 16;

pub async fn serve(pipeline: Arc<Pipeline>, settings: &Server) -> io::Result<()> {
    let (frames, input) = tokio::sync::mpsc::channel(FRAMES_READ_AHEAD);
    let (output, lines) = mpsc::channel();
    // Threads of our own: a read of stdin cannot be cancelled, and the runtime would wait for it.
    thread::Builder::new().spawn(move || read_frames(&frames))?;
    let writer = thread::Builder::new().spawn(move || write_lines(&lines))?;

    let stop = CancellationToken::new();
    let splices = Arc::<Splices>::default();
    let stdio = Stdio {
        splices: Arc::clone(&splices),
        input,
        output,
        stop: stop.clone(),
        admitted: VecDeque::new(),
        unanswered: HashMap::new(),
        asked: HashSet::new(),
    };
    let server = async {
        // It fails only if the input ends before the client has said anything.
        if let Ok(service) =
            Handler::new(Arc::clone(&pipeline), settings).with_splices(splices).serve(stdio).await
        {
            let _ = service.waiting().await;
        }
        let _ = tokio::task::spawn_blocking(|| writer.join()).await;
    };
    serve_until_done(server, stop, &pipeline).await;
    Ok(())
}

fn read_frames(frames: &Sender<Frame>) -> io::Result<()> {
    let mut stdin = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        let frame =
            match stdin.by_ref().take(LARGEST_FRAME as u64 + 1).read_until(b'\n', &mut line)? {
                0 => return Ok(()),
                length if length > LARGEST_FRAME && !line.ends_with(b"\n") => {
                    stdin.skip_until(b'\n')?;
                    Frame::Single(Err(frame::too_large()))
                }
                _ if line.trim_ascii().is_empty() => continue,
                _ => Frame::parse(&line),
            };
        frames.blocking_send(frame).map_err(|_| io::ErrorKind::BrokenPipe)?;
    }
}

fn write_lines(lines: &mpsc::Receiver<String>) -> io::Result<()> {
    lines.iter().try_for_each(|line| io::stdout().write_all((line + "\n").as_bytes()))
}

/// Where the answers to one frame go. Those to a batch are sent together, when the last one is in
/// and this is dropped.
struct Outbox {
    output: mpsc::Sender<String>,
    batch: Option<std::sync::Mutex<Vec<String>>>,
}

impl Outbox {
    fn post(&self, answer: &impl Serialize) {
        if let Ok(line) = serde_json::to_string(answer) {
            self.post_line(line);
        }
    }

    fn post_line(&self, line: String) {
        match self.batch.as_ref().and_then(|batch| batch.lock().ok()) {
            Some(mut batch) => batch.push(line),
            // If the client has stopped listening, the calls it made still run to their end.
            None => drop(self.output.send(line)),
        }
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        let batch = self.batch.take().and_then(|batch| batch.into_inner().ok());
        if let Some(answers) = batch.filter(|answers| !answers.is_empty()) {
            let _ = self.output.send(format!("[{}]", answers.join(",")));
        }
    }
}

struct Stdio {
    splices: Arc<Splices>,
    input: Receiver<Frame>,
    output: mpsc::Sender<String>,
    stop: CancellationToken,
    admitted: VecDeque<ClientJsonRpcMessage>,
    unanswered: HashMap<RequestId, Arc<Outbox>>,
    /// Our own questions that the client has not answered.
    asked: HashSet<RequestId>,
}

impl Stdio {
    fn outbox(&self, is_batch: bool) -> Arc<Outbox> {
        Arc::new(Outbox { output: self.output.clone(), batch: is_batch.then(Default::default) })
    }

    fn admit(&mut self, entry: Entry, outbox: &Arc<Outbox>) {
        let message = match entry {
            Ok(message) => message.parsed,
            Err(refusal) => return outbox.post(&refusal),
        };
        match &message {
            JsonRpcMessage::Request(request) if self.unanswered.contains_key(&request.id) => {
                let problem = "A request with this id is still running.";
                return outbox.post(&frame::refusal(
                    ErrorCode::INVALID_REQUEST,
                    Some(&json!(request.id)),
                    problem,
                ));
            }
            JsonRpcMessage::Request(request) => {
                drop(self.unanswered.insert(request.id.clone(), Arc::clone(outbox)))
            }
            JsonRpcMessage::Notification(notice) => {
                if let ClientNotification::CancelledNotification(cancelled) = &notice.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    self.unanswered.remove(id);
                }
            }
            JsonRpcMessage::Response(response) if self.asked.remove(&response.id) => {}
            JsonRpcMessage::Error(error)
                if error.id.as_ref().is_some_and(|id| self.asked.remove(id)) => {}
            // rmcp ends if one of these comes before the first request.
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => return,
        }
        self.admitted.push_back(message);
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answers = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            JsonRpcMessage::Request(question) => {
                self.asked.insert(question.id.clone());
                None
            }
            _ => None,
        };
        let outbox = answers.and_then(|id| self.unanswered.remove(id));
        if let Ok(line) = serde_json::to_string(&message) {
            outbox
                .unwrap_or_else(|| self.outbox(false))
                .post_line(self.splices.fill(answers, line));
        }
        std::future::ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.admitted.is_empty() {
            let (entries, is_batch) =
                match self.stop.run_until_cancelled(self.input.recv()).await.flatten() {
                    Some(Frame::Single(entry)) => (vec![entry], false),
                    Some(Frame::Batch(entries)) => (entries, true),
                    None if !self.asked.is_empty() => {
                        let no_answer = |id| {
                            JsonRpcMessage::error(
                                ErrorData::internal_error("The input has ended.", None),
                                Some(id),
                            )
                        };
                        self.admitted.extend(self.asked.drain().map(no_answer));
                        continue;
                    }
                    None if self.unanswered.is_empty() => return None,
                    // rmcp drops this future to send each answer, and then asks again.
                    None => std::future::pending().await,
                };
            let outbox = self.outbox(is_batch);
            entries.into_iter().for_each(|entry| self.admit(entry, &outbox));
        }
        self.admitted.pop_front()
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
