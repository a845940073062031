// Uses the packaged extension in code-server, from headless Chromium. `.ci/vscode/browser` runs it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { chromium } from "playwright-core";

const FILES = {
  "checkout.py": `from orders import place_order


def checkout(cart, customer):
    if not cart.lines:
        raise ValueError("the cart is empty")
    order = place_order(cart.lines, customer)
    return f"<b>Order {order.id}</b> is on its way"
`,
  "orders.py": `from payments import charge


class Order:
    def __init__(self, lines):
        self.id = None
        self.total = sum(line.price for line in lines)


def place_order(lines, customer):
    order = Order(lines)
    order.id = charge(customer.card, order.total)
    return order
`,
  "payments.py": `def refund(card, receipt):
    card.credit(receipt.amount)


def charge(card, amount):
    """Takes the money, and returns the receipt's number."""
    return card.debit(amount).number
`,
  "reports/README.md": "Sums up <b>each</b> day & <i>week.\n",
  "reports/daily.py": `from payments import refund


def undo(day):
    return [refund(it.card, it) for it in day]
`,
};

const SETTINGS = {
  "codegraph.path": process.env.CODEGRAPH_BIN,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.fontSize": 13,
  "workbench.activityBar.location": "hidden",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "[markdown]": { "editor.lineNumbers": "off" },
};

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Returns the address of a code-server that has the extension and the project. */
async function startServer(sandbox, password, cleanups) {
  for (const [name, text] of Object.entries(FILES)) write(join(sandbox, "shop", name), text);
  write(
    join(sandbox, "home/.local/share/code-server/User/settings.json"),
    JSON.stringify(SETTINGS),
  );
  const env = {
    PATH: process.env.PATH,
    HOME: join(sandbox, "home"),
    PASSWORD: password,
    EXTENSIONS_GALLERY: "{}",
    CODEGRAPH_SOCKET_DIR: join(sandbox, "s"),
  };
  execFileSync("code-server", ["--install-extension", "codegraph.vsix"], { env });
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const args = ["--bind-addr", "127.0.0.1:0", ...quiet, join(sandbox, "shop")];
  const server = spawn("code-server", args, { env, detached: true });
  cleanups.push(async () => {
    process.kill(-server.pid);
    await once(server, "exit");
  });
  for await (const line of createInterface(server.stdout)) {
    const address = line.match(/listening on (http:\S+)/)?.[1];
    if (address) return address;
  }
  assert.fail("code-server did not start");
}

async function openWorkbench(address, password, cleanups) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  cleanups.push(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });
  page.setDefaultTimeout(120_000);
  await page.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.goto(address);
  await page.locator("input[type=password]").fill(password);
  await page.keyboard.press("Enter");
  return page;
}

test("explore, follow a link, explore the symbol there, and open a part of the overview", async (t) => {
  const [sandbox, password] = [mkdtempSync(join(tmpdir(), "codegraph-")), randomUUID()];
  const cleanups = [() => rmSync(sandbox, { recursive: true, maxRetries: 5 })];
  t.after(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
  });
  const page = await openWorkbench(
    await startServer(sandbox, password, cleanups),
    password,
    cleanups,
  );
  const input = page.locator(".quick-input-box input");
  const answer = page.locator('.monaco-editor[data-uri^="codegraph:"]');
  const run = async (command) => {
    await page.keyboard.press("F1");
    await input.fill(`>${command}`);
    await page.locator(".quick-input-list-entry", { hasText: command }).first().click();
  };

  await page.getByRole("treeitem", { name: "checkout.py" }).dblclick();
  await page.getByText("the cart is empty").waitFor();
  await page.keyboard.press("Control+B");
  await run("codegraph: Explore...");
  await page.getByPlaceholder("Symbol names").fill("checkout charge");
  await page.keyboard.press("Enter");
  await answer.locator(".view-line", { hasText: /<b>Order\s\{order.id\}<\/b>/ }).waitFor();

  const link = answer.locator(".detected-link", { hasText: "payments.py:5" }).first();
  await link.waitFor();
  // A keyword is an element of its own once the source is highlighted.
  await answer.getByText("raise", { exact: true }).waitFor();
  await page.mouse.move(0, 0);
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await link.click({ modifiers: ["Control"] });
  await page.locator(".tab.active", { hasText: "payments.py" }).waitFor();
  await page.getByText("Ln 5, Col 1").waitFor();

  await run("codegraph: Explore This Symbol");
  await page.locator(".tab.active", { hasText: "charge payments.py:5" }).waitFor();
  await answer
    .locator(".view-line", { hasText: /card.debit/ })
    .first()
    .waitFor();

  await run("codegraph: Overview");
  const picture = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  await picture.locator("polyline").waitFor({ state: "attached" });
  await picture.getByLabel("reports/").click();
  await page.locator(".tab.active", { hasText: "daily.py" }).waitFor();
});
