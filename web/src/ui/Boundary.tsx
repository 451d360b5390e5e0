/** Keeps a failure in one panel from blanking the page. React offers this only to classes. */
import { Component, type ReactNode } from "react";
import { failureOf } from "../base/errors";
import { Message } from "./Message";

interface Props {
  /** The subject of the message, such as "The preview". */
  name: string;
  /** The panel is tried again when this changes, as after an undo. */
  resetKey?: unknown;
  /** Puts the message where the panel would be. */
  className?: string;
  children: ReactNode;
}

interface State {
  problem: string | null;
  resetKey?: unknown;
}

export class Boundary extends Component<Props, State> {
  override state: State = { problem: null };

  static getDerivedStateFromError(error: unknown): State {
    return { problem: failureOf(error).message };
  }

  static getDerivedStateFromProps({ resetKey }: Props, state: State): State | null {
    return Object.is(resetKey, state.resetKey) ? null : { problem: null, resetKey };
  }

  override render(): ReactNode {
    const { name, className, children } = this.props;
    if (this.state.problem === null) return children;
    return (
      <div className={className}>
        <Message level="error" text={`${name} could not be shown.`}>
          <details>
            <summary>Details</summary>
            {this.state.problem}
          </details>
          <div className="choices">
            <button type="button" onClick={() => this.setState({ problem: null })}>
              Try again
            </button>
          </div>
        </Message>
      </div>
    );
  }
}
