import type { ComponentChild, ComponentChildren } from "preact";
import type { Loading } from "../hooks";
import { refresh } from "../store";

export function Spinner(): ComponentChild {
  return <div class="spinner" role="status" aria-label="Loading" />;
}

export function Empty({
  title,
  children,
}: {
  title: string;
  children?: ComponentChildren;
}): ComponentChild {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Failure({
  text,
  onRetry = refresh,
}: {
  text: string;
  onRetry?: () => unknown;
}): ComponentChild {
  return (
    <div class="empty failed" role="alert">
      <p>{text}</p>
      <button onClick={() => void onRetry()}>Try again</button>
    </div>
  );
}

// In place of what has not come.
export function Pending({
  error,
  onRetry,
}: Loading<unknown> & { onRetry?: () => unknown }): ComponentChild {
  return error ? <Failure text={error} onRetry={onRetry} /> : <Spinner />;
}
