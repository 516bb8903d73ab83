// A certified OpenID provider, oidc-provider, on loopback: node provider.mjs PORT CALLBACK PEOPLE.json
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";

const { default: Provider } = await import(createRequire(import.meta.url).resolve("oidc-provider"));
const [port, callback, people] = process.argv.slice(2);
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "footnote", client_secret: "a-secret-for-tests", redirect_uris: [callback] }],
  claims: { profile: ["preferred_username", "groups", "hasgroups"], email: ["email", "email_verified"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } }, // those pages fetch a font from the internet
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...JSON.parse(readFileSync(people))[sub] }) }),
});

async function interact(request, response) {
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end('<link rel="icon" href="data:,"><form method="post"><input name="who" aria-label="Who">');
  }
  const accountId = new URLSearchParams(await text(request)).get("who");
  const grant = new provider.Grant({ accountId, clientId: "footnote" });
  grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope);
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

// As Microsoft Graph lists the groups of someone who has too many for a token.
async function listGroups(request, response) {
  const token = await provider.AccessToken.find(request.headers.authorization.split(" ")[1]);
  const value = JSON.parse(readFileSync(people))[token.accountId].all_groups;
  response.writeHead(value ? 200 : 403, { "Content-Type": "application/json" }).end(JSON.stringify({ value }));
}

const rest = provider.callback();
createServer((request, response) => {
  if (request.url.startsWith("/interaction/")) return interact(request, response);
  return (request.url === "/v1.0/me/getMemberObjects" ? listGroups : rest)(request, response);
}).listen(port, "127.0.0.1");
