// What the hook (in the app's world) and the agent (in an isolated world) say to each other.
// The two worlds share nothing but the DOM, so they talk through events on a private EventTarget.

/** Sent once on the window; its relatedTarget is the private bus. */
export const HELLO = "agent-browser:hello";
/** Cancelled by a hook that is already installed. */
export const PROBE = "agent-browser:probe";

/** Who set off the code that is running now. */
export type Cause = "step" | "background" | "unknown";

/** What the hook learnt about a node. */
export type Mark = "shadowRoot" | "click" | "press" | "wheel" | "drop" | "animationEnd" | "frameworkRoot";

export interface WorkStatus {
  /** The step's unfinished work. Requests are named by the daemon, so their label is empty. */
  pending: string[];
  /** Grows whenever the step's work starts or ends. */
  activity: number;
  /** Grows whenever a task is posted through a message port, as UI schedulers do. */
  posts: number;
  /** The app uses observers that fire on the next frame. */
  observes: boolean;
  /** The step did something that the DOM does not show. */
  sideEffect: boolean;
  /** Work of the step that was given up on. */
  abandoned: string[];
}

export interface Questions {
  begin: undefined;
  end: undefined;
  status: WorkStatus;
  cause: Cause;
  marks: undefined;
  listensToKeys: boolean;
}
