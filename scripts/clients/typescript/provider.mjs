// The real `oidc-provider` on loopback, set up as a household would set up its own.

import { Buffer } from "node:buffer";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { URLSearchParams } from "node:url";

import Provider from "oidc-provider";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { AddressInfo } from "node:net" */
/** @import { Configuration } from "oidc-provider" */

export const CLIENT_SECRET = `${randomUUID()} +:%`;
export const BRIEF_SECONDS = 1;

/** A client's name says what tokens it gets. */
const CLIENTS = ["arrstack", "signed", "opaque", "signed-brief", "opaque-brief"];

/** Every provider here has this key, so that only `iss` tells their tokens apart. */
const KEY = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

/** @returns {Configuration} */
function configuration() {
  return {
    jwks: { keys: [KEY] },
    cookies: { keys: [randomUUID()] },
    clients: CLIENTS.map((name) => ({
      client_id: name,
      client_secret: CLIENT_SECRET,
      grant_types: ["client_credentials"],
      response_types: [],
    })),
    scopes: ["openid", "media:read", "media:write"],
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    extraTokenClaims: (_, token) => (token.kind === "AccessToken" ? { groups: ["owners"] } : {}),
    ttl: {
      AccessToken: 600,
      ClientCredentials: (_, __, { clientId }) => (clientId.endsWith("brief") ? BRIEF_SECONDS : 600),
      Grant: 600,
      Interaction: 600,
      Session: 600,
    },
    features: {
      clientCredentials: { enabled: true },
      devInteractions: { enabled: false },
      introspection: { enabled: true, allowedPolicy: (_, client) => client.clientId === "arrstack" },
      registration: { enabled: true },
      revocation: { enabled: true, allowedPolicy: () => true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience, { clientId }) => ({
          audience,
          scope: "media:read media:write",
          accessTokenFormat: clientId.startsWith("opaque") ? "opaque" : "jwt",
        }),
      },
    },
  };
}

/**
 * In place of the sign-in page: the owner signs in, and consents to what was asked.
 * @param {Provider} provider
 * @param {IncomingMessage} request
 * @param {ServerResponse} response
 */
async function signIn(provider, request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: "owner", clientId: String(params.client_id) });
  grant.addOIDCScope(String(params.scope));
  grant.addResourceScope(String(params.resource), String(params.scope));
  const result = { login: { accountId: "owner" }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

export async function startProvider() {
  const server = createServer().listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`;
  const provider = new Provider(issuer, configuration());
  const serve = provider.callback();
  server.on("request", (request, response) =>
    request.url?.startsWith("/interaction/")
      ? signIn(provider, request, response)
      : serve(request, response),
  );

  /**
   * @param {string} path
   * @param {string} client
   * @param {Record<string, string>} form
   */
  async function post(path, client, form) {
    const login = Buffer.from(`${client}:${encodeURIComponent(CLIENT_SECRET)}`).toString("base64");
    const response = await globalThis.fetch(issuer + path, {
      method: "POST",
      headers: { authorization: `Basic ${login}` },
      body: new URLSearchParams(form),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.text();
  }

  return {
    issuer,
    /** @type {(client: string, resource: string, scope: string) => Promise<string>} */
    async token(client, resource, scope) {
      const form = { grant_type: "client_credentials", resource, ...(scope && { scope }) };
      return JSON.parse(await post("/token", client, form)).access_token;
    },
    /** @type {(client: string, token: string) => Promise<string>} */
    revoke: (client, token) => post("/token/revocation", client, { token }),
  };
}
