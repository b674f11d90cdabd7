// Skips idle time when the daemon says so, and pays it back while no command uses the page.
import type { ClockStatus } from "../bridge";
import { nextAlarm, rearm } from "./alarms";
import { cancelLater, later, max, min } from "./builtins";
import { adjust, lead, now, speed } from "./clock";
import { isLooping, nextFrame, runDueFrame } from "./frames";
import { anyRunsInRealTime } from "./realtime";
import { awaitsTheOutside, isStepOpen } from "./work";

/** By then every timer that a report listed has fired, at the time that it gave. */
const REPAY_AFTER_MS = 3000;
const SLOWDOWN = 0.25;

let repayment: number | undefined;

export function clockStatus(): ClockStatus {
  const idleFor = awaitsTheOutside() || anyRunsInRealTime() ? 0 : max(0, min(nextAlarm(), nextFrame()) - now());
  return { idleFor, lead: lead(), looping: isLooping() };
}

export function skip(ms: number): void {
  adjust(ms, 0);
  rearm();
  runDueFrame();
  postponeRepayment();
}

function setSlowdown(slowdown: number): void {
  adjust(0, slowdown);
  rearm();
}

function repay(): void {
  if (isStepOpen()) return postponeRepayment();
  setSlowdown(SLOWDOWN);
  repayment = later(setSlowdown, lead() / SLOWDOWN + 1, 0);
}

export function postponeRepayment(): void {
  cancelLater(repayment);
  if (speed() !== 1) setSlowdown(0);
  repayment = lead() > 0 ? later(repay, REPAY_AFTER_MS) : undefined;
}
