// Drives the owner's page in Chromium: node page.mjs BINARY CHROMIUM [SCREENSHOT_FOLDER]

/* global document */

import assert from "node:assert/strict";
import { join } from "node:path";
import process from "node:process";
import { URL } from "node:url";

import { chromium } from "playwright-core";

import { Household } from "./household.mjs";

/** @import { Page } from "playwright-core" */

const [binary, executablePath, screenshots] = process.argv.slice(2);
const MARKUP = `<img src=x onerror=alert(1)><script>alert(2)</script>${"Unbroken".repeat(12)}`;
const PHONE = { width: 390, height: 844 };
const SCREENS = {
  narrow: { width: 320, height: 640 },
  phone: PHONE,
  desktop: { width: 1200, height: 800 },
};

/**
 * Gives a list that fills with whatever the page should never do.
 * @param {Page} page
 * @param {string} origin
 */
function watch(page, origin) {
  /** @type {string[]} */
  const faults = [];
  // A breach of the content security policy is reported on the console.
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) faults.push(message.text());
  });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== origin) faults.push(`a request to ${request.url()}`);
  });
  return faults;
}

/**
 * Checks that the page fits every screen, and photographs it if asked to.
 * @param {Page} page
 * @param {string} name
 */
async function inspect(page, name) {
  assert.equal(await page.locator("script, main img:not(.brand img)").count(), 0, name);
  for (const [screen, size] of Object.entries(SCREENS)) {
    await page.setViewportSize(size);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert(width <= size.width, `${name} is ${width} wide on a screen of ${size.width}`);
    if (!screenshots) continue;
    // A taller window, since `fullPage` would leave the fixed bar of sections halfway down.
    const height = await page.evaluate(() => document.documentElement.scrollHeight);
    await page.setViewportSize({ width, height: Math.min(height, 2000) });
    for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(screenshots, `${name}-${screen}-${colorScheme}.png`) });
    }
  }
  await page.setViewportSize(PHONE);
}

/**
 * A reported problem with a fix, a harmless proposal, and one about a release named in markup.
 * @param {Household} home
 */
async function propose(home) {
  const about = { media_title: "Severance", season: 1, episode: 4 };
  const { issue_id } = await home.call("family", "issue.report", {
    ...about,
    summary: "Episode 4 has no sound",
    message: "The picture is fine, and the other episodes play as they should.",
  });
  const message = "The file seems to be at fault. I have proposed to delete it and get another.";
  await home.call("agent", "issue.post_message", { issue_id, message });
  const files = await home.call("agent", "sonarr.files", { sonarr_id: 1, season: 1 });
  const fix = await home.call("agent", "issue.propose_action", {
    issue_id,
    kind: "delete_media_files",
    source: "sonarr",
    title_id: 1,
    file_ids: [files.items[3].file_id],
    rationale: "Only this episode is silent. Once the file is gone, I can search for another release.",
  });
  const edit = await home.call("agent", "radarr.movie_edit", { radarr_ids: [1], monitored: false });

  await home.stage({ release: MARKUP, title_id: 13, protocol: "usenet", status: "paused" });
  const queue = await home.call("agent", "radarr.queue", { limit: 50 });
  const { queue_id } = queue.items.find((/** @type {{title: string}} */ it) => it.title === MARKUP);
  const removal = await home.call("agent", "radarr.queue_remove", { queue_ids: [queue_id] });
  return { issue_id, fix: fix.proposal_id, edit: edit.proposal_id, removal: removal.proposal_id };
}

/**
 * @param {Page} page
 * @param {Household} home
 */
async function drive(page, home) {
  const { issue_id, fix, edit, removal } = await propose(home);
  const open = (/** @type {string} */ path) => page.goto(home.origin + path);
  const sees = (/** @type {string} */ text) => page.getByText(text).first().waitFor();
  const press = (/** @type {string} */ name) => page.getByRole("button", { name }).click();
  const ok = (/** @type {string} */ what) => process.stdout.write(`ok   ${what}\n`);
  const status = (/** @type {string} */ proposal_id) =>
    home.call("agent", "stack.proposal_status", { proposal_id });
  const isMonitored = async () => {
    const { items } = await home.call("agent", "radarr.movie_search", { query: "Dune 2021" });
    return items[0].monitored;
  };

  await open(`/proposals/${edit}`);
  await inspect(page, "sign-in");
  await page.locator("#token:focus").waitFor();
  await page.keyboard.type(home.tokens.owner);
  await page.keyboard.press("Enter");
  await page.waitForURL(`${home.origin}/proposals/${edit}`);
  assert.equal(await page.evaluate(() => document.cookie), "");
  ok("a link leads through the sign-in, by keyboard, to its proposal");

  // The skip link, the way back, and Approve.
  for (const key of ["Tab", "Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await sees("You approved it.");
  assert.equal((await status(edit)).status, "applied");
  assert.equal(await isMonitored(), false);
  await inspect(page, "approved");
  ok("approve, by keyboard");

  const views = {
    overview: "/",
    proposals: "/proposals?all=true",
    proposal: `/proposals/${fix}`,
    problems: "/problems",
    downloads: "/queue?all=true",
    triage: "/queue",
  };
  for (const [name, path] of Object.entries(views)) {
    await open(path);
    await inspect(page, name);
  }
  await sees(MARKUP);
  await open(`/proposals/${removal}`);
  await sees(MARKUP);
  await inspect(page, "markup");
  ok("a release name with markup stays text, and every view fits a phone");

  await page.getByLabel("Reason for denying").fill("Let it finish.");
  await page.keyboard.press("Enter");
  await sees("You denied it.");
  const denied = await status(removal);
  assert.deepEqual([denied.status, denied.reason], ["denied", "Let it finish."]);
  ok("deny, with a reason");

  await page.getByRole("link", { name: "Audit log" }).click();
  await page.waitForURL("**/audit");
  await inspect(page, "audit");
  await page.getByRole("link", { name: "Undo" }).click();
  await page.waitForURL("**/undo");
  await inspect(page, "undo");
  await press("Undo");
  await sees("The change was undone.");
  assert.equal(await isMonitored(), true);
  await inspect(page, "change");
  ok("undo");

  await open(`/problems/${issue_id}`);
  await page.getByLabel("Your message").fill("I will look at it tonight.");
  await press("Send");
  await sees("Your message was added.");
  await open(`/problems/${issue_id}`);
  await inspect(page, "problem");
  await press("Close as resolved");
  await sees("You closed it.");
  assert.equal((await home.call("family", "issue.get", { issue_id })).status, "resolved");
  ok("write in a thread, and close it");

  await press("Sign out");
  await page.waitForURL("**/sign-in");
  await open("/audit");
  await page.waitForURL("**/sign-in?next=/audit");
  ok("sign out");
}

const home = new Household();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  await home.start(binary);
  const page = await browser.newPage({ viewport: PHONE, deviceScaleFactor: screenshots ? 2 : 1 });
  const faults = watch(page, home.origin);
  await drive(page, home);
  assert.deepEqual(faults, []);
  process.stdout.write("ok   no console error, and no request to another origin\n");
} finally {
  await browser.close();
  await home.stop();
}
