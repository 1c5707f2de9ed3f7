import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { change, link } from "../store";
import { counted } from "../text";
import type { Job, Status } from "../types";

function outcome({ kind, state, error, result = {} }: Job): ComponentChild {
  if (state === "failed") return `The ${kind} failed: ${error}`;
  if (state === "stopped" && kind === "scan") return "The scan was stopped. What it read is kept.";
  if (state === "stopped") return `The ${kind} was stopped.`;
  if (kind === "export") return `Wrote ${counted(result.faces ?? 0, "face")} to ${result.path}.`;
  if (kind === "album") return `The album is made. To see it, open ${result.path}`;
  if (kind !== "scan") return `The ${kind} is done.`;
  const { files = 0, faces = 0, read, moved, removed, out_of_reach: away } = result;
  return (
    <>
      Scanned {counted(files, "file")} and added {counted(faces, "face")}: {read} came or changed,{" "}
      {moved} moved, {removed} went.
      {!!away && (
        <p>
          {counted(away, "file is", "files are")} in folders that are missing or empty, as on an
          unplugged disk.{" "}
          <button onClick={() => void change("jobs/scan", { prune: true })}>
            Drop what is out of reach
          </button>
        </p>
      )}
    </>
  );
}

function Running({ job }: { job: Job }): ComponentChild {
  return (
    <div class="notice">
      <span>
        {job.task}
        {job.total > 0 && `: ${job.done.toLocaleString("en")} of ${job.total.toLocaleString("en")}`}
      </span>
      {job.total > 0 ? (
        <progress aria-label={job.task} value={job.done} max={job.total} />
      ) : (
        <progress aria-label={job.task} />
      )}
      <button onClick={() => void change("jobs/stop")}>Stop</button>
    </div>
  );
}

function PassedOver({ job }: { job: Job }): ComponentChild {
  if (!job.result?.passed_over) return null;
  const { extensions, companions, own_copies, folders } = job.result.passed_over;
  const kinds: [string, number][] = [
    ...Object.entries(extensions).map(([extension, count]): [string, number] => [
      extension ? `Files that end in ${extension}` : "Files with no extension",
      count,
    ]),
    ["RAW files and clips that belong to a photo", companions],
    ["Files that facespan made", own_copies],
    ["Bins, thumbnail, hidden and excluded folders", folders],
  ];
  const found = kinds.filter(([, count]) => count > 0);
  return (
    found.length > 0 && (
      <details>
        <summary>Some files were passed over</summary>
        {found.map(([kind, count]) => (
          <div key={kind}>
            {kind}: {count.toLocaleString("en")}
          </div>
        ))}
      </details>
    )
  );
}

// Stays dismissed from page to page.
let dismissed = 0;

export function JobBar({ status }: { status: Status }): ComponentChild {
  const [, setDismissed] = useState(0);
  const { job } = status;
  if (job?.state === "running") return <Running job={job} />;
  const speaksForItself =
    job?.state === "done" &&
    ["clustering", "copying", "analysis"].includes(job.kind) &&
    !job.result?.skipped?.length;
  if (!job || job.number === dismissed || speaksForItself) {
    return (
      status.unclustered && (
        <div class="notice">
          <span>Some unnamed faces are in no group yet.</span>
          <button onClick={() => void change("jobs/cluster")}>Group them</button>
        </div>
      )
    );
  }
  const lost = job.result?.lost_labels ?? [];
  const problems = [...(job.result?.skipped ?? []), ...(job.result?.incomplete ?? [])];
  return (
    <div class={job.state === "failed" ? "notice failed" : "notice"} role="status">
      <div>
        {outcome(job)}{" "}
        {job.kind === "scan" && status.unnamed > 0 && location.hash.includes("library") && (
          <a href={link("people")}>Name them</a>
        )}
        {lost.length > 0 && (
          <details>
            <summary>{counted(lost.length, "label")} lost their photo, and are kept</summary>
            {lost.slice(0, 200).map(({ face, name, path }) => (
              <div key={face}>
                {name}, in {path}
              </div>
            ))}
          </details>
        )}
        {problems.length > 0 && (
          <details>
            <summary>{counted(problems.length, "file")} could not be read in full</summary>
            {problems.slice(0, 200).map(({ path, error }) => (
              <div key={path}>
                {path}: {error}
              </div>
            ))}
          </details>
        )}
        <PassedOver job={job} />
      </div>
      <button onClick={() => setDismissed((dismissed = job.number))}>Dismiss</button>
    </div>
  );
}
