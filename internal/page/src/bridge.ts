// What the hook (in the app's world) and the agent (in an isolated world) say to each other.
// The two worlds share nothing but the DOM, so they talk through events on a private EventTarget, the bus.
// A question is an event's type, and its answer is JSON. Objects would be cloned for the other world, which is far slower.
import type { LateTimer } from "../generated/protocol";

/** Sent once on the window; its relatedTarget is the bus. Afterwards it carries nodes, which dispatching would hide inside shadow roots. */
export const HELLO = "agent-browser:hello";
/** Cancelled by a hook that is already installed. */
export const PROBE = "agent-browser:probe";

/** Sent by a new frame's hook to its parent's, which writes its lead into the detail. */
export const INHERIT = "agent-browser:inherit";

/** Sent by the hook on the window with a Notice as JSON, and cancelled by the agent that passes it on. */
export const RELAY = "agent-browser:relay";

/** Sent by the hook on the window, with an event of a drag as its detail, before the app hears that event. */
export const DRAG = "agent-browser:drag";

/** Asks the hook what made the element in the detail. It writes the stack there. */
export const CREATOR = "agent-browser:creator";

/** Who set off the code that is running now. */
export type Cause = "step" | "background" | "unknown";

/** What the hook learnt about a node. */
export type Mark = "shadowRoot" | "click" | "press" | "wheel" | "drop" | "frameworkRoot" | AnimationPhase | Observation;

/** The events of an animation that something listens for. */
export type AnimationPhase = "animationStart" | "animationEnd";

/** What the app has asked to be told of an element with each frame. */
export type Observation = "resize" | "intersection" | "scroll";

/** ARIA that a script gave a node with no attribute to show it: a property of its ElementInternals, or "ariaNotify". */
export interface AriaMark {
  property: string;
  value: string | null;
}

export interface WorkStatus {
  /** The step's unfinished work. Requests are named by the daemon, so their label is empty. */
  pending: string[];
  /** Grows whenever the step's work starts or ends. */
  activity: number;
  /** Grows whenever a task is posted through a message port, as UI schedulers do. */
  posts: number;
  /** Grows whenever any tracked callback runs, the step's or not. */
  callbacks: number;
  /** The step did something that the DOM does not show. */
  sideEffect: boolean;
  /** Work of the step that was given up on. */
  abandoned: string[];
}

export interface ClockStatus {
  /** How long nothing will happen in this document. It is 0 while anything is under way that the clock does not drive. */
  idleFor: number;
  /** How far the page's date is ahead of the real one. */
  lead: number;
  /** A script is drawing frame after frame. */
  looping: boolean;
}

export interface Questions {
  begin: undefined;
  /** Begins, or carries on, a step that takes over what earlier ones left, with their timers of up to the given length. */
  catchUp: undefined;
  /** Gives the step under way the number that the daemon knows it by. */
  number: undefined;
  end: undefined;
  status: WorkStatus;
  /** Tells of a change to the DOM, with 1 if any text changed. The answer is who made it. */
  changed: Cause;
  /** The timers that a report may list, and the lengths of all that the step under way has left running. */
  late: { timers: LateTimer[]; lengths: number[] };
  clock: ClockStatus;
  /** Moves the clocks forward by the given time. */
  skip: undefined;
  /** Moves the date forward to the given lead. */
  align: undefined;
  /** Says that a command is using the page, whose clocks must then run at full speed. */
  inUse: undefined;
  marks: undefined;
  listensToKeys: boolean;
  /** Has the step wait for a socket again if the page says that it is still at work, and says whether it does. */
  awaitRestOfAnswer: boolean;
  /** What React's handlers listen for in the animations of the carried element. */
  reactHears: AnimationPhase[];
}

/**
 * What the hook asks the agent, which says yes by cancelling the event:
 * whether the browser must draw the rest of a frame whose callbacks the hook has served, and whether the page says that it is still at work.
 */
export type HookQuestion = "needsDrawing" | "saysBusy";
