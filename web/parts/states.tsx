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

export function Failure({ text }: { text: string }): ComponentChild {
  return (
    <div class="empty failed" role="alert">
      <p>{text}</p>
      <button onClick={() => void refresh()}>Try again</button>
    </div>
  );
}

// In place of what has not come.
export function Pending({ error }: Loading<unknown>): ComponentChild {
  return error ? <Failure text={error} /> : <Spinner />;
}
