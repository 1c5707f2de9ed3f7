import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { address } from "../api";
import { dropDrafts } from "../drafts";
import { seenPeople } from "../edits";
import { useData } from "../hooks";
import { change, update, useStore } from "../store";
import { counted } from "../text";
import type { Erasure, Person } from "../types";
import { record } from "../undo";
import { Dialog } from "./dialog";
import { FacePicture } from "./pictures";
import { Pending } from "./states";

function leftText({ outputs_left: outputs, sidecars_left: sidecars }: Erasure): string {
  const more = sidecars.length > 1 ? ` and ${counted(sidecars.length - 1, "more sidecar")}` : "";
  const places = [...outputs, ...sidecars.slice(0, 1)];
  return places.length > 0 ? `Their name or face stays in ${places.join(", ")}${more}.` : "";
}

function remainsText(erasure: Erasure): string {
  const paths = erasure.paths_to_rename;
  const renaming =
    paths.length > 0 &&
    `The name is still in the path of ${counted(paths.length, "photo")} with other people, such as ${paths[0]}`;
  return [erasure.incomplete, leftText(erasure), renaming].filter(Boolean).join("\n");
}

export async function forget(person: Person, faces: number[]): Promise<Erasure | undefined> {
  const erasure = await change<Erasure>(
    "forget",
    { person: person.name, faces, expect: seenPeople(person) },
    () => "Forgotten",
  );
  if (!erasure) return undefined;
  dropDrafts(); // They may hold the name.
  update({ remains: remainsText(erasure) });
  record({ text: "Forgetting cannot be undone" });
  return erasure;
}

// It stays until it is closed, as it asks the user to do something.
export function Remains(): ComponentChild {
  const { remains } = useStore();
  return (
    remains && (
      <div class="notice">
        <div>{remains}</div>
        <button onClick={() => update({ remains: undefined })}>Close</button>
      </div>
    )
  );
}

interface Props {
  name: string;
  onClose: () => void;
  onConfirm: (faces: number[]) => unknown;
}

export function Forget({ name, onClose, onConfirm }: Props): ComponentChild {
  const loading = useData<Erasure>(address("look-alikes", { person: name }));
  const [ticked, setTicked] = useState<number[]>([]);
  const toggle = (id: number): void =>
    setTicked((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]));
  const plan = loading.data;
  return (
    <Dialog title={`Forget ${name}?`} onClose={onClose}>
      {plan ? (
        <>
          <p>
            Their name and {counted(plan.faces, "face")} are erased from the gallery
            {plan.unnamed_faces > 0 &&
              `, with ${counted(plan.unnamed_faces, "unnamed face")} that can only be theirs`}
            . Scanning does not bring them back, and neither does Undo. Your photos stay as they
            are.
          </p>
          {plan.sidecars_cleaned.length > 0 && (
            <p>
              The name is also taken out of {counted(plan.sidecars_cleaned.length, "XMP sidecar")}.
            </p>
          )}
          {leftText(plan) && <p>{leftText(plan)}</p>}
          {plan.look_alikes.length > 0 && (
            <>
              <p>These faces may be theirs too. Tick those to erase; the others stay.</p>
              <div class="ticks">
                {plan.look_alikes.map(({ id, path }) => (
                  <label key={id} title={path ?? undefined}>
                    <FacePicture id={id} />
                    <input
                      type="checkbox"
                      aria-label={`Erase face ${id}`}
                      checked={ticked.includes(id)}
                      onChange={() => toggle(id)}
                    />
                  </label>
                ))}
              </div>
            </>
          )}
          <button
            class="danger"
            onClick={() => {
              onClose();
              onConfirm(ticked);
            }}
          >
            Forget for good
          </button>
        </>
      ) : (
        <Pending {...loading} />
      )}
    </Dialog>
  );
}
