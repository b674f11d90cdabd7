// Makes every way in which the app can read the time give the page's time.
import { apply, construct, convertProperty, floor, getter, unbind, wrap } from "./builtins";
import type { AnyFunction } from "./builtins";
import { ahead, date, dateOffset, now, originOffset, timeAt } from "./clock";

function convertDates(): void {
  const RealDate = Date;
  const dateText = unbind(Date.prototype.toString);
  wrap(RealDate, "now", date);
  window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (original, args, newTarget) =>
      args.length || !dateOffset() ? construct(original, args, newTarget) : construct(original, [date()], newTarget),
    apply: () => dateText(new RealDate(date())),
  });

  const orNow = (original: AnyFunction, self: unknown, args: unknown[]) => apply(original, self, args[0] === undefined ? [date()] : args);
  const formats = Intl.DateTimeFormat.prototype;
  wrap(formats, "formatToParts", orNow);
  convertProperty(formats, "format", (format: AnyFunction) => new Proxy(format, { apply: orNow }));
}

interface ZonedTime {
  add(duration: { milliseconds: number }): ZonedTime;
  toInstant(): unknown;
  toPlainDateTime(): unknown;
  toPlainDate(): unknown;
  toPlainTime(): unknown;
}

function convertTemporal(): void {
  const clock = (window as { Temporal?: { Now: { zonedDateTimeISO: AnyFunction } } }).Temporal?.Now;
  if (!clock) return;
  const real = clock.zonedDateTimeISO;
  const zoned = (args: unknown[]) => (apply(real, clock, args) as ZonedTime).add({ milliseconds: floor(dateOffset()) });
  wrap(clock, "zonedDateTimeISO", (_, __, args) => zoned(args));
  wrap(clock, "instant", () => zoned([]).toInstant());
  wrap(clock, "plainDateTimeISO", (_, __, args) => zoned(args).toPlainDateTime());
  wrap(clock, "plainDateISO", (_, __, args) => zoned(args).toPlainDate());
  wrap(clock, "plainTimeISO", (_, __, args) => zoned(args).toPlainTime());
}

function convertPerformance(): void {
  const own = performance;
  const timing = Performance.prototype;
  wrap(timing, "now", (original, self, args) => (self === own ? now() : apply(original, self, args)));
  convertProperty(timing, "timeOrigin", (origin: number) => origin + originOffset());
  wrap(timing, "mark", (original, self, args) => {
    if (ahead() && args.length && args[1]?.startTime === undefined) args[1] = { detail: args[1]?.detail, startTime: now() };
    return apply(original, self, args);
  });
  wrap(timing, "measure", (original, self, args) => {
    if (!ahead() || !args.length || args[2] !== undefined) return apply(original, self, args);
    const options = typeof args[1] === "object" ? args[1] : { start: args[1] };
    const endsNow = options?.end === undefined && options?.duration === undefined;
    return apply(original, self, endsNow ? [args[0], { ...options, end: now() }] : args);
  });
  convertProperty(Event.prototype, "timeStamp", timeAt);
}

// Skipping moves an animation's start back, and the timeline not at all. The app is shown the opposite.
function convertTimelines(): void {
  const { DocumentTimeline } = window;
  const timelineOf = getter<AnimationTimeline | null>(Animation.prototype, "timeline");
  const moved = (time: unknown, timeline: unknown, by: number) =>
    typeof time === "number" && timeline instanceof DocumentTimeline ? time + by : time;
  convertProperty(AnimationTimeline.prototype, "currentTime", (time, timeline) => moved(time, timeline, ahead()));
  convertProperty(
    Animation.prototype,
    "startTime",
    (time, animation) => moved(time, timelineOf(animation), ahead()),
    (time, animation) => moved(time, timelineOf(animation), -ahead()),
  );
  convertProperty(AnimationPlaybackEvent.prototype, "timelineTime", (time) => (typeof time === "number" ? time + ahead() : time));
}

export function convertReadings(): void {
  convertDates();
  convertTemporal();
  convertPerformance();
  convertTimelines();
}
