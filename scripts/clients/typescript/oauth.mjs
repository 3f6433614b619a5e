// Checks arrstack's OAuth against a real provider. Usage: node oauth.mjs BINARY

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { URL } from "node:url";

import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { BRIEF_SECONDS, CLIENT_SECRET, startProvider } from "./provider.mjs";

/** @import { AddressInfo } from "node:net" */
/** @import { OAuthClientProvider } from "@modelcontextprotocol/sdk/client/auth.js" */

const { fetch } = globalThis;
/** Never requested: the code is read from the redirect to it. */
const CALLBACK = "http://127.0.0.1/callback";

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}

/** @param {string} issuer */
async function startArrstack(issuer) {
  const address = `127.0.0.1:${await freePort()}`;
  const oauth = {
    issuer,
    resource: `http://${address}/mcp`,
    client_id: "arrstack",
    client_secret: CLIENT_SECRET,
    cache_seconds: 0,
    rules: [
      { token_scopes: ["media:read"], scope: "read" },
      { token_scopes: ["media:write"], scope: "write", services: ["radarr"] },
      { groups: ["owners"], scope: "admin" },
    ],
  };
  const folder = mkdtempSync(join(tmpdir(), "arrstack-oauth-"));
  const file = join(folder, "config.yaml");
  writeFileSync(file, JSON.stringify({ oauth }));
  const flags = ["--demo", "--config", file, "--transport", "http", "--addr", address];
  const child = spawn(process.argv[2], ["serve", ...flags], { env: {} });
  after(() => {
    child.kill();
    rmSync(folder, { recursive: true });
  });
  await new Promise((resolve, reject) => {
    let log = "";
    child.stderr.on("data", (chunk) => (log += chunk).includes("listening on") && resolve(log));
    child.on("close", () => reject(new Error(log)));
  });
  return oauth.resource;
}

const [provider, stranger] = [await startProvider(), await startProvider()];
const resource = await startArrstack(provider.issuer);

/** @param {string} token */
function listTools(token) {
  return fetch(resource, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  });
}

/**
 * Which of a read, a write and a delete are listed, and a read of another service.
 * @param {{name: string}[]} tools
 */
function rights(tools) {
  const telling = ["movie_search", "movie_add", "movie_delete", "series_search"];
  return telling.filter((verb) => tools.some(({ name }) => name.endsWith(verb))).join(" ");
}

/** @param {string} token */
async function rightsOf(token) {
  const body = await (await listTools(token)).text();
  assert.match(body, /^\{/);
  return rights(JSON.parse(body).result.tools);
}

/**
 * @param {string} token
 * @param {RegExp} why
 */
async function assertInvalid(token, why) {
  const response = await listTools(token);
  assert.equal(response.status, 401);
  assert.match(String(response.headers.get("www-authenticate")), /resource_metadata=.*invalid_token/);
  assert.match(await response.text(), why);
}

/**
 * Follows the provider's redirects as a browser would, and gives the code that they end in.
 * @param {URL} url
 */
async function authorize(url) {
  const cookies = new Map();
  for (let hops = 0; !url.href.startsWith(CALLBACK); hops++) {
    assert.ok(hops < 10 && url.origin === provider.issuer, `sent to ${url}`);
    const headers = { cookie: [...cookies.values()].join("; ") };
    const response = await fetch(url, { headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    }
    url = new URL(response.headers.get("location") ?? assert.fail(await response.text()), url);
  }
  return url.searchParams.get("code") ?? assert.fail(url.href);
}

for (const kind of ["signed", "opaque"]) {
  const isSigned = kind === "signed";

  test(`${kind} tokens get the rights of their scope`, async () => {
    const reader = await provider.token(kind, resource, "media:read");
    assert.equal(reader.split(".").length, isSigned ? 3 : 1);
    assert.equal(await rightsOf(reader), "movie_search series_search");
    const writer = await provider.token(kind, resource, "media:read media:write");
    assert.equal(await rightsOf(writer), "movie_search movie_add");
  });

  test(`${kind} tokens that match no rule get nothing`, async () => {
    const response = await listTools(await provider.token(kind, resource, ""));
    assert.equal(response.status, 403);
    assert.match(String(response.headers.get("www-authenticate")), /insufficient_scope/);
  });

  test(`${kind} tokens for another audience are refused`, async () => {
    const token = await provider.token(kind, "https://other.example/mcp", "media:read");
    await assertInvalid(token, /another audience/);
  });

  test(`${kind} tokens from another issuer are refused`, async () => {
    const token = await stranger.token(kind, resource, "media:read");
    await assertInvalid(token, isSigned ? /another issuer/ : /unknown to the provider/);
  });

  test(`${kind} tokens that have expired are refused`, async () => {
    const token = await provider.token(`${kind}-brief`, resource, "media:read");
    await setTimeout((BRIEF_SECONDS + 0.1) * 1000);
    await assertInvalid(token, /expired/);
  });
}

test("an unsigned token is refused", async () => {
  const [header, claims] = (await provider.token("signed", resource, "media:read")).split(".");
  const none = Buffer.from(JSON.stringify({ alg: "none", typ: "at+jwt" })).toString("base64url");
  await assertInvalid(`${none}.${claims}.`, /allowed algorithm/);
  await assertInvalid(`${header}.${claims}.`, /not signed by/);
});

test("a revoked token is refused", async () => {
  const token = await provider.token("opaque", resource, "media:read");
  assert.equal((await listTools(token)).status, 200);
  await provider.revoke("opaque", token);
  await assertInvalid(token, /revoked/);
});

test("the official SDK finds the provider, registers, signs in and calls", async () => {
  const kept = new Map();
  /** @type {OAuthClientProvider} */
  const authProvider = {
    redirectUrl: CALLBACK,
    clientMetadata: { redirect_uris: [CALLBACK], token_endpoint_auth_method: "none" },
    clientInformation: () => kept.get("client"),
    saveClientInformation: (client) => void kept.set("client", client),
    tokens: () => kept.get("tokens"),
    saveTokens: (tokens) => void kept.set("tokens", tokens),
    codeVerifier: () => kept.get("verifier"),
    saveCodeVerifier: (verifier) => void kept.set("verifier", verifier),
    redirectToAuthorization: async (url) => void kept.set("code", await authorize(url)),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL(resource), { authProvider });
  const client = new Client({ name: "oauth-check", version: "1" });

  const first = transport();
  await assert.rejects(client.connect(first), UnauthorizedError);
  await first.finishAuth(kept.get("code"));
  await client.connect(transport());
  const { tools } = await client.listTools();
  assert.equal(rights(tools), "movie_search movie_add movie_delete series_search");
  const result = await client.callTool({ name: "sonarr.system_status", arguments: {} });
  assert.equal(result.isError, false);
  await client.close();
});
