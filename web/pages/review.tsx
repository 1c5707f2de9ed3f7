import type { ComponentChild } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { address, get } from "../api";
import { draftOf, setDraft } from "../drafts";
import { edit, seenFaces } from "../edits";
import { type Loading, useData, useKeys, usePerson, useSeen, useWindowEvent } from "../hooks";
import { moveFocus } from "../parts/grid";
import { FacePicture, view } from "../parts/pictures";
import { Empty, Pending } from "../parts/states";
import { link, useStore } from "../store";
import { counted, sameName } from "../text";
import type { Face, Person } from "../types";
import { dropActionsOf, record } from "../undo";
import { PersonCards } from "./people";

const GRID = 24;
const ANSWERS = [
  { answer: "yes", key: "y", text: "Yes" },
  { answer: "no", key: "n", text: "No" },
  { answer: "skip", key: "s", text: "Skip" },
  { answer: "not_faces", key: "x", text: "Not a face" },
] as const;
type Answer = (typeof ANSWERS)[number]["answer"];

const textOf = (answer: Answer): string | undefined =>
  ANSWERS.find((one) => one.answer === answer)?.text;

// An answer in the grid. It stays after it is saved, for the case that this is undone.
interface Mark {
  name: string;
  answer: Answer;
}

interface Asking {
  faces: Face[];
  isSeen: boolean;
  markOf: (face: Face) => Answer;
  onMark: (face: Face, answer: Answer) => void;
  onAnswers: (answers: [Face, Answer][]) => void;
}

function Buttons({
  onAnswer,
  onPhoto,
}: {
  onAnswer: (answer: Answer) => void;
  onPhoto: () => void;
}): ComponentChild {
  useKeys({
    ...Object.fromEntries(ANSWERS.map(({ answer, key }) => [key, () => onAnswer(answer)])),
    p: onPhoto,
  });
  return (
    <div class="bar middle">
      {ANSWERS.map(({ answer, key, text }) => (
        <button key={key} class={answer} onClick={() => onAnswer(answer)}>
          {text} <kbd>{key.toUpperCase()}</kbd>
        </button>
      ))}
      <button onClick={onPhoto}>
        Photo <kbd>P</kbd>
      </button>
    </div>
  );
}

function One({ faces: [face], onAnswers }: Asking): ComponentChild {
  if (!face) return null;
  return (
    <>
      <div class="question" data-face={face.id}>
        <FacePicture id={face.id} />
      </div>
      <Buttons onAnswer={(answer) => onAnswers([[face, answer]])} onPhoto={() => view(face)} />
    </>
  );
}

// Every face is a yes until it is marked otherwise.
function Many({ faces, isSeen, markOf, onMark, onAnswers }: Asking): ComponentChild {
  const current = useRef(0);
  const grid = useRef<HTMLDivElement>(null);
  const focus = (index: number): void => grid.current?.querySelectorAll("button")[index]?.focus();
  useLayoutEffect(() => focus(0), []);
  const save = (): void => onAnswers(faces.map((face) => [face, markOf(face)]));
  useKeys({ enter: save });
  return (
    <>
      <div ref={grid} class="grid answers" onKeyDown={moveFocus}>
        {faces.map((face, index) => {
          const answer = markOf(face);
          return (
            <div key={face.id}>
              <button
                class={`tile ${answer}`}
                onFocus={() => (current.current = index)}
                onClick={() => onMark(face, answer === "yes" ? "no" : "yes")}
              >
                <FacePicture id={face.id} />
                <span class="badge">{textOf(answer)}</span>
              </button>
            </div>
          );
        })}
      </div>
      <Buttons
        onAnswer={(answer) => {
          const face = faces[current.current];
          if (face) onMark(face, answer);
          focus(current.current + 1);
        }}
        onPhoto={() => view(faces[current.current], faces)}
      />
      <div class="bar middle">
        <button class={isSeen ? "primary" : "primary unready"} onClick={save}>
          Save {counted(faces.length, "answer")} <kbd>Enter</kbd>
        </button>
      </div>
    </>
  );
}

function Done({ name }: { name: string }): ComponentChild {
  const { data } = useData<{ people: Person[] }>("questions");
  const people = data?.people ?? [];
  // The one after, so that people whose faces were all skipped do not send the user round in a circle.
  const next = people[people.findIndex((person) => sameName(person.name, name)) + 1];
  const onward = next ? link("review", { name: next.name }) : link("people");
  useKeys({ enter: () => data && location.assign(onward) });
  return (
    <Empty title="That was the last one">
      {data && (
        <a class="button primary" href={onward}>
          {next ? `Go on with ${next.name}` : "Back to people"} <kbd>Enter</kbd>
        </a>
      )}
    </Empty>
  );
}

function Questions({ name, checking }: { name: string; checking: boolean }): ComponentChild {
  const [inGrid, setInGrid] = useState(sessionStorage.getItem("grid") === "true");
  const [asked, setAsked] = useState<Loading<{ faces: Face[]; left: number }>>({});
  const passed = useRef(new Set<number>()); // Skipped, or confirmed with no need of an edit.
  const passedWith = useRef(new Map<number, number[]>()); // By the edit that was saved with them.
  const { person, data: everyone } = usePerson(name, "review", checking ? { check: 1 } : {});
  const { viewing, status } = useStore();
  const faces = asked.data?.faces.slice(0, inGrid ? GRID : 1);
  const { isSeen, markSeen } = useSeen(
    faces?.map(({ id }) => id).join(),
    inGrid ? "survey" : "glance",
  );

  // Only after an answer, so that a face never changes under the user's finger.
  const ask = (): void => {
    setAsked({});
    const query = { name, limit: GRID + passed.current.size };
    get<{ faces: Face[]; total: number }>(address(checking ? "faces" : "suggestions", query)).then(
      ({ faces, total }) => {
        const open = faces.filter(({ id }) => !passed.current.has(id));
        setAsked({
          data: { faces: open.slice(0, GRID), left: total - faces.length + open.length },
        });
      },
      (error: Error) => setAsked({ error: error.message }),
    );
  };
  useEffect(() => {
    ask();
    return () => dropActionsOf(passed);
  }, []);
  const pass = (ids: number[], on: boolean): void => {
    for (const id of ids) passed.current[on ? "add" : "delete"](id);
    ask();
  };
  useWindowEvent("undone", (event) =>
    pass(passedWith.current.get((event as CustomEvent<number>).detail) ?? [], false),
  );
  useWindowEvent("redone", ask);
  // A face may have been named in the viewer.
  const lastEdit = useRef<number>(undefined);
  useEffect(() => {
    if (viewing) lastEdit.current = status?.undo?.id ?? 0;
    else if (lastEdit.current !== undefined && lastEdit.current !== (status?.undo?.id ?? 0)) ask();
  }, [!viewing]);

  const markKey = ({ id }: Face): string => `${checking ? "check" : "answer"} ${id}`;
  const markOf = (face: Face): Answer => {
    const mark = draftOf<Mark>(markKey(face));
    // One for a name that nobody has any more was made before a rename.
    const isForOther = (one: Person): boolean =>
      one !== person && sameName(one.name, mark?.name ?? "");
    return mark && !everyone?.people.some(isForOther) ? mark.answer : "yes";
  };
  const onMark = (face: Face, answer: Answer): void => {
    const set = (to: Answer) => (): void => setDraft(markKey(face), { name, answer: to });
    record({
      text: `Marked a face ${textOf(answer)}`,
      owner: passed,
      undo: set(markOf(face)),
      redo: set(answer),
    });
    set(answer)();
    markSeen();
  };
  const onAnswers = (answers: [Face, Answer][]): void => {
    if (!isSeen) return;
    const those = (wanted: Answer): number[] =>
      answers.filter(([, answer]) => answer === wanted).map(([face]) => face.id);
    const [yes, no, not_faces] = [checking ? [] : those("yes"), those("no"), those("not_faces")];
    const ids = [...those("skip"), ...(checking ? those("yes") : [])];
    if (yes.length + no.length + not_faces.length === 0) {
      const text = `${those("skip").length > 0 ? "Skipped" : "Confirmed"} ${counted(ids.length, "face")}`;
      record({ text, owner: passed, undo: () => pass(ids, false), redo: () => pass(ids, true) });
      return pass(ids, true);
    }
    setAsked({});
    const seen = seenFaces(answers.map(([face]) => face).filter(({ id }) => !ids.includes(id)));
    void edit("review", { name, yes, no, not_faces }, seen).then((saved) => {
      if (saved) passedWith.current.set(saved.id, ids);
      pass(saved ? ids : [], true);
    });
  };
  const toggle = (): void => {
    sessionStorage.setItem("grid", String(!inGrid));
    setInGrid(!inGrid);
  };
  useKeys({ g: toggle });

  const Ask = inGrid ? Many : One;
  return (
    <div class="narrow">
      <div class="bar">
        <h1 class="with-face">
          {person && <FacePicture id={person.clearest_face} />}
          <span>
            {inGrid ? "Are these" : "Is this"} <a href={link("person", { name })}>{name}</a>?
          </span>
        </h1>
        <span class="hint">
          {asked.data && isSeen && `${asked.data.left.toLocaleString("en")} left`}
        </span>
        <button onClick={toggle}>
          {inGrid ? "One at a time" : "Grid"} <kbd>G</kbd>
        </button>
      </div>
      {!faces ? (
        <Pending {...asked} onRetry={ask} />
      ) : faces.length > 0 ? (
        <Ask faces={faces} isSeen={isSeen} markOf={markOf} onMark={onMark} onAnswers={onAnswers} />
      ) : (
        <Done name={name} />
      )}
    </div>
  );
}

function Choice(): ComponentChild {
  const loading = useData<{ people: Person[] }>("questions");
  if (!loading.data) return <Pending {...loading} />;
  if (loading.data.people.length === 0) {
    return (
      <Empty title="Nothing to review">
        When an unnamed face looks like someone whom you have <a href={link("people")}>named</a>, it
        is offered here.
      </Empty>
    );
  }
  return (
    <>
      <div class="bar">
        <h1>Review</h1>
        <button onClick={() => void edit("accept", {}, seenFaces([]))}>
          Accept the sure suggestions
        </button>
      </div>
      <p class="hint">
        Some unnamed faces look like these people. Choose one to answer about, or accept those that
        only one stranger in a thousand would pass for.
      </p>
      <PersonCards people={loading.data.people} page="review" noun="question" />
    </>
  );
}

// With `checking` it asks about the faces that have the name, the least likely first.
export function Review({ name, checking }: { name?: string; checking: boolean }): ComponentChild {
  return name ? <Questions name={name} checking={checking} /> : <Choice />;
}
