// Shifts the date. Timers are left alone, since faking them would hide a step's work.
import { construct } from "./builtins";

const RealDate = Date;
const realNow = Date.now;
let offset: number | undefined;

export function shiftClock(by: number): void {
  if (offset === undefined) {
    const shiftedNow = () => realNow() + offset!;
    RealDate.now = shiftedNow;
    window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
      construct: (original, args, newTarget) => construct(original, args.length ? args : [shiftedNow()], newTarget),
      apply: () => new RealDate(shiftedNow()).toString(),
    });
  }
  offset = by;
}
