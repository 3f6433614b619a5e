// A demo stack, and an arrstack over HTTP that serves an owner, an agent and a family.

/* global fetch */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { URL } from "node:url";

/** @import { ChildProcess } from "node:child_process" */
/** @import { Readable } from "node:stream" */

const SERVICES = ["SONARR", "RADARR", "LIDARR", "PROWLARR", "JELLYFIN"];
const RIGHTS = { owner: { approve: true }, agent: { scope: "propose" }, family: { scope: "read" } };

/**
 * @param {Readable} output
 * @param {(line: string) => boolean} isEnough
 */
async function readUntil(output, isEnough) {
  const lines = [];
  for await (const line of createInterface({ input: output })) {
    lines.push(line);
    if (isEnough(line)) return line;
  }
  throw new Error(`arrstack ended early:\n${lines.join("\n")}`);
}

/**
 * @param {string | URL} url
 * @param {unknown} body
 * @param {Record<string, string>} [headers]
 */
async function post(url, body, headers) {
  const json = { "content-type": "application/json", ...headers };
  const response = await fetch(url, { method: "POST", headers: json, body: JSON.stringify(body) });
  assert(response.ok, `${url} answered ${response.status}`);
  return response;
}

export class Household {
  origin = "";
  tokens = { owner: randomUUID(), agent: randomUUID(), family: randomUUID() };
  #home = "";
  /** @type {Record<string, string>} */
  #variables = {};
  /** @type {ChildProcess[]} */
  #children = [];

  /** @param {string} binary */
  async start(binary) {
    this.#home = await mkdtemp(join(tmpdir(), "arrstack-"));
    await readUntil(this.#spawn(binary, "demo").stdout, (line) => {
      const [name, value] = line.replace("export ", "").split("=");
      if (SERVICES.includes(name.split("_")[0])) this.#variables[name] = value;
      return Object.keys(this.#variables).length === 2 * SERVICES.length;
    });

    const names = /** @type {(keyof typeof RIGHTS)[]} */ (Object.keys(RIGHTS));
    const callers = names.map((name) => ({ name, token: this.tokens[name], ...RIGHTS[name] }));
    const config = join(this.#home, "config.yaml");
    await writeFile(config, JSON.stringify({ callers }));
    const options = ["--config", config, "--transport", "http", "--addr", "127.0.0.1:0"];
    const log = this.#spawn(binary, "serve", ...options).stderr;
    const line = await readUntil(log, (line) => line.includes("listening on "));
    log.resume();
    this.origin = new URL(line.split("listening on ")[1]).origin;
  }

  async stop() {
    const killed = this.#children.filter((child) => child.kill());
    await Promise.all(killed.map((child) => once(child, "exit")));
    await rm(this.#home, { recursive: true });
  }

  /**
   * Gives the envelope of a call that must succeed.
   * @param {"agent" | "family"} caller
   * @param {string} name
   * @param {object} given
   */
  async call(caller, name, given) {
    const params = { name, arguments: given };
    const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
    const authorization = `Bearer ${this.tokens[caller]}`;
    const reply = await (await post(`${this.origin}/mcp`, request, { authorization })).json();
    const { text } = reply.result.content[0];
    assert(!reply.result.isError, text);
    return JSON.parse(text);
  }

  /** @param {object} download As the demo's Radarr takes it. */
  async stage(download) {
    await post(new URL("/_demo/downloads", this.#variables.RADARR_URL), [download]);
  }

  /**
   * With nothing of this environment, so that it can find no real stack or state.
   * @param {string} binary
   * @param {string[]} options
   */
  #spawn(binary, ...options) {
    const env = { HOME: this.#home, ...this.#variables };
    const child = spawn(binary, options, { cwd: this.#home, env });
    this.#children.push(child);
    return child;
  }
}
