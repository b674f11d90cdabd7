import type { Error as Failure, ErrorCode } from "../../generated/protocol";

/** A failure that the daemon tells apart by its code. */
export class CallError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function failureOf(thrown: unknown): Failure {
  return thrown instanceof CallError ? { code: thrown.code, message: thrown.message } : { code: "thrown", message: String(thrown) };
}
