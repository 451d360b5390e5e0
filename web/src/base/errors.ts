import type { Failure } from "../generated/types";

export class EngineError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }

  static of(code: string, message: string): EngineError {
    return new EngineError({ code, message, node: null, choices: [], text: "", span: [] });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function failureOf(error: unknown): Failure {
  if (error instanceof EngineError) return error.failure;
  return EngineError.of("internal", messageOf(error)).failure;
}
