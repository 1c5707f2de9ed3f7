// The labels that look wrong, one at a time.

import type { ComponentChild } from "preact";
import { useRef, useState } from "preact/hooks";
import { edit, seenFaces } from "../edits";
import { useData, useKeys, useSeen } from "../hooks";
import { FacePicture, MediaPicture, view } from "../parts/pictures";
import { Empty, Pending } from "../parts/states";
import { link, reloaded } from "../store";
import { counted } from "../text";
import type { Checks, Edit, Face } from "../types";

interface Choice {
  key: string;
  text: string;
  apply: () => Promise<Edit | undefined>;
}

interface Doubt {
  question: string;
  faces: Face[];
  counts?: [number, number]; // The faces of each person, if it is about two.
  choices: Choice[];
}

function faceDoubt(face: Checks["faces"][number]): Doubt {
  const { id, name, looks_like: other } = face;
  const seen = seenFaces([face]);
  const cause = face.before_birth ? "is from before their birth" : "looks unlike their other faces";
  return {
    question: `This is named ${name}, but ${other ? `looks like ${other}` : cause}`,
    faces: [face],
    choices: [
      {
        key: "y",
        text: other ? `Name it ${other}` : "Take the name off",
        apply: () =>
          other
            ? edit("name", { faces: [id], name: other }, seen)
            : edit("review", { name, no: [id] }, seen),
      },
      { key: "n", text: "Leave it", apply: () => edit("confirm", { faces: [id] }, seen) },
    ],
  };
}

// The person with fewer faces comes first.
function peopleDoubt({ name, looks_like: other, faces, counts }: Checks["people"][number]): Doubt {
  const merge = (key: string, from: string, into: string, size: number): Choice => ({
    key,
    text: `Merge ${counted(size, "face")} into ${into}`,
    apply: () => edit("merge", { person: from, name: into }, seenFaces(faces, size)),
  });
  return {
    question: `Are ${name} and ${other} one person?`,
    faces,
    counts,
    choices: [
      merge("y", name, other, counts[0]),
      merge("o", other, name, counts[1]),
      {
        key: "n",
        text: "Leave it: they are two",
        apply: () => edit("separate", { person: name, name: other }, seenFaces(faces)),
      },
    ],
  };
}

// The smallest fix first.
function doubtsOf({ faces, people }: Checks): Doubt[] {
  const size = ({ counts }: Doubt): number => counts?.[0] ?? 1;
  return [...faces.map(faceDoubt), ...people.map(peopleDoubt)].sort((a, b) => size(a) - size(b));
}

const keyOf = ({ faces, question }: Doubt): string =>
  `${faces.map(({ id }) => id).join()} ${question}`;

function Evidence({ doubt: { faces, counts } }: { doubt: Doubt }): ComponentChild {
  return (
    <div class="evidence">
      {faces.map((face, index) => (
        <button
          key={face.id}
          class="card"
          aria-label={`Photo of ${face.name}`}
          onClick={() => view(face, faces)}
        >
          <MediaPicture class="whole" id={face.media} size={640} time={face.time} />
          <span class="close-up">
            <FacePicture id={face.id} />
          </span>
          <strong>{face.name}</strong>
          {counts && <span class="hint">{counted(counts[index] ?? 0, "face")}</span>}
        </button>
      ))}
    </div>
  );
}

export function CheckLabels(): ComponentChild {
  const loading = useData<Checks>("checks");
  // Checking a large gallery takes a while, so the user goes on with the list as it was.
  const [answered, setAnswered] = useState<Doubt[]>([]);
  const [hasAnswered, setHasAnswered] = useState(false);
  const open = (loading.data ? doubtsOf(loading.data) : []).filter(
    (one) => !answered.some((other) => keyOf(other) === keyOf(one)),
  );
  // An answer about two people outdates the other doubts about their names.
  const mustWait = answered.some(({ counts }) => counts || open.length === 0);

  // The one on screen stays there when the list comes anew.
  const shown = useRef<string>(undefined);
  const doubt = mustWait
    ? undefined
    : (open.find((one) => keyOf(one) === shown.current) ?? open[0]);
  shown.current = doubt && keyOf(doubt);
  const isSeen = useSeen(shown.current, "glance").isSeen || !hasAnswered;

  const choose = async ({ apply }: Choice): Promise<void> => {
    if (!doubt || !isSeen) return;
    setHasAnswered(true);
    setAnswered((doubts) => [...doubts, doubt]);
    await apply();
    await reloaded();
    setAnswered((doubts) => doubts.filter((one) => one !== doubt));
  };
  useKeys({
    ...Object.fromEntries(doubt?.choices.map((one) => [one.key, () => choose(one)]) ?? []),
    p: () => view(doubt?.faces[0], doubt?.faces),
  });

  if (!loading.data || mustWait) return <Pending {...loading} />;
  if (!doubt) {
    return (
      <Empty title="No label looks wrong">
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
      <Evidence doubt={doubt} />
      <div class="bar middle">
        {doubt.choices.map((choice) => (
          <button
            key={choice.key}
            class={choice.key === "y" ? "primary" : undefined}
            aria-disabled={!isSeen}
            onClick={() => void choose(choice)}
          >
            {choice.text} <kbd>{choice.key.toUpperCase()}</kbd>
          </button>
        ))}
      </div>
    </div>
  );
}
