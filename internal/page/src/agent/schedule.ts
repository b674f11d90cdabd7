// Waits for the next task or frame.

const tasks = new MessageChannel();
const taskWaiters: (() => void)[] = [];
tasks.port1.addEventListener("message", () => taskWaiters.shift()?.());
tasks.port1.start();

export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    taskWaiters.push(resolve);
    tasks.port2.postMessage(0);
  });
}

/** Resolves when `subscribe` calls back, or after `ms`. */
export function until(ms: number, subscribe: (done: () => void, signal: AbortSignal) => void): Promise<void> {
  return new Promise((resolve) => {
    const stop = new AbortController();
    const done = () => {
      clearTimeout(timer);
      stop.abort();
      resolve();
    };
    const timer = setTimeout(done, ms);
    subscribe(done, stop.signal);
  });
}

/** Resolves after the next frame and its observers. Hidden frames draw nothing, hence the limit. */
export async function nextFrame(): Promise<void> {
  await until(100, (done) => requestAnimationFrame(done));
  await nextTask();
}
