// Draws a project's parts and which uses which. The project's own text is only ever escaped text.

import { randomUUID } from "node:crypto";
import { graphlib, layout } from "@dagrejs/dagre";
import * as vscode from "vscode";
import type { Overview, Part } from "./protocol";

// In pixels, for the 12-pixel monospaced font below.
const CHAR_WIDTH = 7.5;
const PADDING = 24;
const BOX_HEIGHT = 44;

const STYLE = `
  svg { max-width: 100%; font: 12px monospace; }
  rect { fill: var(--vscode-editorWidget-background); stroke: var(--vscode-focusBorder); }
  text { fill: var(--vscode-foreground); text-anchor: middle; }
  polyline { fill: none; stroke: var(--vscode-descriptionForeground); marker-end: url(#arrow); }
  marker { fill: var(--vscode-descriptionForeground); }
  pre { white-space: pre-wrap; }`;

const SCRIPT = `
  const editor = acquireVsCodeApi();
  document.querySelectorAll("a").forEach((box, index) => {
    box.addEventListener("click", () => editor.postMessage(index));
  });`;

export function showOverview({ parts, markdown }: Overview): void {
  const panel = vscode.window.createWebviewPanel(
    "codegraph.overview",
    "Overview",
    vscode.ViewColumn.Beside,
    { enableScripts: true, localResourceRoots: [] },
  );
  const nonce = randomUUID();
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  panel.webview.html = `<!DOCTYPE html>
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <style nonce="${nonce}">${STYLE}</style>
    ${picture(parts)}
    <pre>${escaped(markdown)}</pre>
    <script nonce="${nonce}">${SCRIPT}</script>`;
  panel.webview.onDidReceiveMessage(async (index: number) => {
    const part = parts[index];
    if (!part) return;
    const file = vscode.Uri.parse(part.location.uri);
    await vscode.window.showTextDocument(file, { viewColumn: vscode.ViewColumn.One });
  });
}

function picture(parts: Part[]): string {
  const graph = new graphlib.Graph().setGraph({ marginx: 2, marginy: 2, nodesep: PADDING });
  for (const { path, dependsOn } of parts) {
    const chars = Math.max(path.length, "0000 files".length);
    graph.setNode(path, { width: chars * CHAR_WIDTH + PADDING, height: BOX_HEIGHT });
    for (const used of dependsOn) graph.setEdge(path, used, {});
  }
  layout(graph);
  const arrows = graph.edges().map((edge: { v: string; w: string }) => {
    const points: { x: number; y: number }[] = graph.edge(edge).points;
    return `<polyline points="${points.map(({ x, y }) => `${x},${y}`).join(" ")}"/>`;
  });
  const boxes = parts.map(({ path, files, role }) => {
    const { x, y, width, height } = graph.node(path);
    return `<a href="#" aria-label="${escaped(path)}"><title>${escaped(role ?? path)}</title>
      <rect x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}" rx="4"/>
      <text x="${x}" y="${y - 3}">${escaped(path)}</text>
      <text x="${x}" y="${y + 13}">${files} ${files === 1 ? "file" : "files"}</text></a>`;
  });
  const { width, height } = graph.graph();
  return `<svg width="${width}" viewBox="0 0 ${width} ${height}">
    <marker id="arrow" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto">
      <path d="M0,0 L8,4 L0,8"/>
    </marker>${arrows.join("")}${boxes.join("")}</svg>`;
}

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
