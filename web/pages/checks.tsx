// The labels that look wrong, one at a time.

import type { ComponentChild } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { get } from "../api";
import { type Loading, useKeys, useWindowEvent } from "../hooks";
import { FacePicture, view } from "../parts/pictures";
import { Empty, Pending } from "../parts/states";
import { edit, keyed, link } from "../store";
import type { Checks, Edit, Face } from "../types";
import { dropActionsOf, record } from "../undo";

interface Doubt {
  question: string;
  fix: string;
  faces: Face[];
  apply: () => Promise<Edit | undefined>;
  // A merge outdates the other doubts about those names.
  isMerge?: boolean;
}

function doubtsOf({ faces, people }: Checks): Doubt[] {
  const merges = people.map(({ name, looks_like: other, faces: both }) => ({
    question: `Are ${name} and ${other} one person?`,
    fix: `Merge into ${other}`,
    faces: both,
    apply: () => edit("merge", { person: name, name: other }),
    isMerge: true,
  }));
  const names = faces.map((face) => ({
    question: face.looks_like
      ? `This is named ${face.name}, but looks like ${face.looks_like}`
      : `This is named ${face.name}, but looks unlike their other faces`,
    fix: face.looks_like ? `Name it ${face.looks_like}` : "Take the name off",
    faces: [face],
    apply: () =>
      face.looks_like
        ? edit("name", { faces: [face.id], name: face.looks_like })
        : edit("review", { name: face.name, no: [face.id] }),
  }));
  return [...merges, ...names];
}

const keyOf = ({ faces }: Doubt): string => faces.map(({ id }) => id).join();

export function CheckLabels(): ComponentChild {
  const [loading, setLoading] = useState<Loading<Doubt[]>>({});
  const [kept, setKept] = useState<string[]>([]);
  const owner = useRef({}).current;
  // Not after every fix, as checking a large gallery takes a while.
  const load = (): void => {
    setLoading({});
    get<Checks>("checks").then(
      (checks) => setLoading({ data: doubtsOf(checks) }),
      (error: Error) => setLoading({ error: error.message }),
    );
  };
  useEffect(() => {
    load();
    return () => dropActionsOf(owner);
  }, []);
  useWindowEvent("undone", load);
  useWindowEvent("redone", load);

  const open = loading.data?.filter((one) => !kept.includes(keyOf(one))) ?? [];
  const [doubt] = open;
  const fix = async (): Promise<void> => {
    if (!doubt) return;
    const others = loading.data?.filter((one) => one !== doubt);
    setLoading({});
    if ((await doubt.apply()) && !doubt.isMerge) setLoading({ data: others });
    else load();
  };
  const keep = (): void => {
    if (!doubt) return;
    const redo = (): void => setKept((keys) => [...keys, keyOf(doubt)]);
    record({ text: "Kept a label", owner, redo, undo: () => setKept((keys) => keys.slice(0, -1)) });
    redo();
  };
  useKeys({ y: fix, n: keep, p: () => view(doubt?.faces[0], doubt?.faces) });

  if (!loading.data) return <Pending {...loading} />;
  if (!doubt) {
    return (
      <Empty title={kept.length > 0 ? "That was the last one" : "No label looks wrong"}>
        <a href={link("people", { show: "named" })}>Back to people</a>
      </Empty>
    );
  }
  return (
    <div class="narrow">
      <div class="bar">
        <h1>{doubt.question}</h1>
        <span class="hint">{open.length} left</span>
      </div>
      <div class="evidence">
        {doubt.faces.map((face) => (
          <button
            key={face.id}
            class="card"
            aria-label={`Photo of ${face.name}`}
            onClick={() => view(face, doubt.faces)}
          >
            <img
              class="whole"
              src={keyed(`media/${face.media}/picture`, { size: 640, time: face.time ?? 0 })}
              alt=""
            />
            <span class="close-up">
              <FacePicture id={face.id} />
            </span>
            <strong>{face.name}</strong>
          </button>
        ))}
      </div>
      <div class="bar middle">
        <button class="primary" onClick={() => void fix()}>
          {doubt.fix} <kbd>Y</kbd>
        </button>
        <button onClick={keep}>
          Leave it <kbd>N</kbd>
        </button>
      </div>
    </div>
  );
}
