// Dates that a user gives, to people and to photos, and turning photos.

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { address, type Query } from "../api";
import { setDraft, useDraft } from "../drafts";
import { useData } from "../hooks";
import { change } from "../store";
import { counted, dateText } from "../text";
import type { Media, Person } from "../types";
import { record } from "../undo";
import { Dialog } from "./dialog";
import { Pending } from "./states";

// Not the browser's own field, which cannot take a year or a month alone.
function DateField(props: {
  subject: string;
  label: string;
  action: string;
  saved?: string;
  onDate: (date: string) => Promise<unknown>;
}): ComponentChild {
  const typed = useDraft<string>(props.subject);
  const save = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (typed !== undefined && (await props.onDate(typed.trim())))
      setDraft(props.subject, undefined);
  };
  return (
    <form class="bar start date-field" onSubmit={(event) => void save(event)}>
      <label>
        {props.label}{" "}
        <input
          placeholder="1985 or 1985-06-01"
          autocomplete="off"
          value={typed ?? props.saved ?? ""}
          onInput={({ currentTarget }) => setDraft(props.subject, currentTarget.value)}
        />
      </label>
      <button disabled={typed === undefined}>{props.action}</button>
    </form>
  );
}

// These are no edits of labels, so the page keeps the way back.
async function undoable(
  text: string,
  make: () => Promise<unknown>,
  takeBack?: () => Promise<unknown>,
): Promise<unknown> {
  const saved = await make();
  if (saved)
    record(takeBack ? { text, undo: () => void takeBack(), redo: () => void make() } : { text });
  return saved;
}

export function Birth({ person: { name, born } }: { person: Person }): ComponentChild {
  const said = (saved: Person): string =>
    saved.born
      ? `Saved the birth of ${name}: ${dateText(saved.born)}`
      : `${name} has no date of birth`;
  const save = (date: string): Promise<unknown> =>
    change("people/born", { name, born: date }, said);
  return (
    <DateField
      subject={`birth of ${name}`}
      label="Born"
      action="Save"
      saved={born ?? ""}
      onDate={(date) =>
        undoable(
          `Set the birth of ${name}`,
          () => save(date),
          () => save(born ?? ""),
        )
      }
    />
  );
}

function adjust(body: object, verb: string): Promise<unknown> {
  return change<{ changed: number }>(
    "adjust",
    body,
    ({ changed }) => `${verb} ${counted(changed, "photo")}`,
  );
}

function setDate(media: number[], date: string, onlyUndated = false): Promise<unknown> {
  return date
    ? adjust({ media, date, only_undated: onlyUndated }, "Dated")
    : adjust({ media, date }, "Took your date off");
}

export function TurnButtons({ media }: { media: number[] }): ComponentChild {
  const by = (turn: number) => (): Promise<unknown> => adjust({ media, turn }, "Turned");
  const text = `Turned ${counted(media.length, "photo")}`;
  return (
    <>
      <button onClick={() => void undoable(text, by(-90), by(90))}>Turn left</button>
      <button onClick={() => void undoable(text, by(90), by(-90))}>Turn right</button>
    </>
  );
}

const SOURCES = {
  exif: "by the camera or scanner",
  xmp: "from the photo’s XMP",
  video: "by the camera",
  sidecar: "from its XMP sidecar",
  takeout: "from Google Takeout",
  name: "from the file’s name",
  user: "as you gave it",
};

export function MediaDate({ media: { id, taken, taken_from } }: { media: Media }): ComponentChild {
  const given = taken_from === "user" ? (taken ?? "") : "";
  return (
    <>
      <p class="hint">
        {dateText(taken)}
        {taken_from && `, ${SOURCES[taken_from]}`}
      </p>
      <DateField
        subject={`date of ${id}`}
        label="Taken"
        action="Save"
        saved={given}
        onDate={(date) =>
          undoable(
            "Dated a photo",
            () => setDate([id], date),
            () => setDate([id], given),
          )
        }
      />
    </>
  );
}

// For all the photos that pass the filters. They stay those that did so when it was opened.
export function AdjustAll({
  filters,
  onClose,
}: {
  filters: Query;
  onClose: () => void;
}): ComponentChild {
  const loading = useData<{ ids: number[] }>(address("media-ids", filters));
  const [media, setMedia] = useState<number[]>();
  const [onlyUndated, setOnlyUndated] = useState(true);
  if (!media && loading.data) setMedia(loading.data.ids);
  const dateAll = (ids: number[], date: string): Promise<unknown> =>
    undoable("To take dates back, use “Date or turn these…”", () =>
      setDate(ids, date, onlyUndated),
    );
  return (
    <Dialog
      title={media ? `Date or turn ${counted(media.length, "photo")}` : "Date or turn"}
      onClose={onClose}
    >
      {media ? (
        <>
          <p class="hint">This changes what facespan shows. The files stay as they are.</p>
          <DateField
            subject={address("date of", filters)}
            label="Taken"
            action="Date them"
            onDate={(date) => (date ? dateAll(media, date) : Promise.resolve())}
          />
          <label>
            <input
              type="checkbox"
              checked={onlyUndated}
              onChange={() => setOnlyUndated(!onlyUndated)}
            />{" "}
            Only those that have no date
          </label>
          <div class="bar start">
            <TurnButtons media={media} />
            <button onClick={() => void dateAll(media, "")}>Take my dates off</button>
          </div>
        </>
      ) : (
        <Pending {...loading} />
      )}
    </Dialog>
  );
}
