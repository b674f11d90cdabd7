// The hook's questions to the agent.
import type { HookQuestion } from "../bridge";
import { CustomEvent, dispatch } from "./builtins";

let bus: EventTarget | undefined;

export function connect(to: EventTarget): void {
  bus = to;
}

export const askAgent = (question: HookQuestion) => bus !== undefined && !dispatch(bus, new CustomEvent(question, { cancelable: true }));
