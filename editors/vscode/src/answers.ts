// Shows answers as read-only text documents. Nothing is rendered, so source is only ever text.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import type { Answer } from "./protocol";

const SCHEME = "codegraph";
const MAX_TITLE_CHARS = 40;

export class Answers implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider {
  /** By the query part of their URI, for as long as their document is open. */
  private readonly open = new Map<string, Answer>();

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, this),
      vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => {
        // A change of language closes a document in name only.
        if (uri.scheme === SCHEME && isClosed) this.open.delete(uri.query);
      }),
    );
  }

  async show(question: string, answer: Answer): Promise<void> {
    const title = question.replace(/[\s/\\]+/g, " ").slice(0, MAX_TITLE_CHARS);
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title}.md`, query: randomUUID() });
    this.open.set(uri.query, answer);
    const earlier = vscode.window.visibleTextEditors.find(
      (it) => it.document.uri.scheme === SCHEME,
    );
    await vscode.window.showTextDocument(uri, {
      viewColumn: earlier?.viewColumn ?? vscode.ViewColumn.Beside,
      preview: false,
    });
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return (
      this.open.get(uri.query)?.markdown ?? "This answer is from an earlier session: ask again."
    );
  }

  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    return (this.open.get(document.uri.query)?.links ?? []).map(({ range, location }) => {
      const { line, character } = location.range.start;
      const file = vscode.Uri.parse(location.uri);
      const target = file.with({ fragment: `L${line + 1},${character + 1}` });
      return new vscode.DocumentLink(toRange(range), target);
    });
  }
}

function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
