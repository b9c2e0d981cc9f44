import { create } from "zustand";
import { getPlaybook, type Playbook, savePlaybook } from "../../api/generated";
import { stringifyJson } from "../../api/json";
import { ApiError } from "../../api/request";
import type { PlaybookDocument } from "../../graph/document";
import { Refused } from "../edits/tasks";
import { dropBackup, writeBackup } from "./backup";

interface SaveState {
  status: "saved" | "saving" | "offline" | "refused" | "conflict";
  /** What the server has. In a conflict, that is someone else's work. */
  playbook: Playbook;
  error?: unknown;
}

const SAVE_AFTER_MS = 500;
const RETRY_AFTER_MS = 3000;

/** Keeps one playbook's draft on the server, and in the browser until it is there. One save is in flight at a time. */
export class Saver {
  readonly useState;
  readonly #id: string;
  #revision: number;
  #saved: PlaybookDocument | undefined;
  #latest: PlaybookDocument;
  /** Saves that got no answer, and may have gone through. */
  #unanswered = new Set<string>();
  #queue = Promise.resolve();
  #timer?: ReturnType<typeof setTimeout>;
  #closed = false;

  /** With `editedFrom`, the document holds unsaved edits to that revision. */
  constructor(playbook: Playbook, document: PlaybookDocument, editedFrom?: number) {
    this.useState = create<SaveState>(() => ({ status: "saved", playbook }));
    this.#id = playbook.id;
    this.#revision = editedFrom ?? playbook.revision;
    this.#saved = editedFrom === undefined ? document : undefined;
    this.#latest = document;
  }

  get #state(): SaveState {
    return this.useState.getState();
  }

  changed(document: PlaybookDocument): void {
    this.#latest = document;
    if (this.#state.status === "saved") this.useState.setState({ status: "saving" });
    this.backUp();
    this.#saveIn(SAVE_AFTER_MS);
  }

  /** False if there are edits that neither the server nor the browser holds. */
  backUp(): boolean {
    if (this.#latest === this.#saved) return true;
    return writeBackup(this.#id, { revision: this.#revision, text: stringifyJson(this.#latest) });
  }

  save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#queue = this.#queue.then(() => this.#send());
    return this.#queue;
  }

  /** Saves, and throws if that fails: for a call that acts on the server's copy of the draft. */
  async flush(): Promise<void> {
    await this.save();
    const { status, error } = this.#state;
    if (status === "conflict")
      throw new Refused("This playbook was changed elsewhere. Choose whose edits to keep first.");
    if (error) throw error;
  }

  /** Takes the server's copy as the base of further edits. The editor holds it as `document`, or else replaces it. */
  adopt(playbook: Playbook, document?: PlaybookDocument): void {
    this.#revision = playbook.revision;
    this.#saved = document;
    this.useState.setState({ status: "saving", playbook, error: undefined });
    this.#saveIn(0);
  }

  /** Reads the playbook again after something else, such as publishing, has changed its details. */
  async refresh(): Promise<void> {
    this.useState.setState({ playbook: await getPlaybook(this.#id) });
  }

  open(): void {
    this.#closed = false;
    if (this.#latest !== this.#saved) this.changed(this.#latest);
  }

  close(): void {
    this.#closed = true;
    void this.save();
  }

  #saveIn(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.#closed) this.#timer = setTimeout(() => this.save(), ms);
  }

  async #send(): Promise<void> {
    if (this.#state.status === "conflict") return;
    const document = this.#latest;
    try {
      if (document !== this.#saved || this.#unanswered.size) {
        const playbook = await this.#patch(document);
        if (!playbook) return;
        this.#revision = playbook.revision;
        this.#saved = document;
        this.#unanswered.clear();
        this.useState.setState({ playbook });
      }
      const done = this.#latest === this.#saved;
      if (done) dropBackup(this.#id);
      else this.backUp();
      this.useState.setState({ status: done ? "saved" : "saving", error: undefined });
    } catch (error) {
      const passing =
        error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
      this.useState.setState({ status: passing ? "offline" : "refused", error });
      if (!passing) return;
      this.#unanswered.add(stringifyJson(document));
      this.#saveIn(RETRY_AFTER_MS);
    }
  }

  /** Nothing, if someone else has saved since. */
  async #patch(document: PlaybookDocument): Promise<Playbook | undefined> {
    try {
      return await savePlaybook(this.#id, { document, revision: this.#revision });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      const playbook = await getPlaybook(this.#id);
      if (playbook.revision === this.#revision) throw error;
      const theirs = stringifyJson(playbook.document);
      if (theirs === stringifyJson(document)) return playbook;
      if (this.#unanswered.has(theirs)) {
        this.#revision = playbook.revision;
        return this.#patch(document);
      }
      this.useState.setState({ status: "conflict", playbook, error: undefined });
      return undefined;
    }
  }
}
