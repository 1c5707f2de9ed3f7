// A photo or video over the page, with its faces.

import type { ComponentChild } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { address } from "../api";
import { edit, seenFaces } from "../edits";
import { useData, useWindowEvent } from "../hooks";
import { closeViewer, openViewer } from "../navigation";
import { change, current, keyed, type Neighbours, reloaded, type Shown } from "../store";
import { ageText, fileName, sameName, timeText } from "../text";
import type { Box, Face, Found, Media } from "../types";
import { MediaDate, TurnButtons } from "./dates";
import { Dialog } from "./dialog";
import { Download } from "./download";
import { DragArea, KeyedBox, type Point } from "./drawing";
import { UndoButtons } from "./messages";
import { NameField } from "./name_field";
import { FacePicture, fitted, placed, turned } from "./pictures";
import { Empty, Pending } from "./states";

interface Props {
  media: Media;
  chosen?: Face;
  lit?: number; // The face whose box and row stand out.
}

function choose(face: Face | undefined): void {
  if (face && current().viewing)
    openViewer({ media: face.media, face: face.id }, current().viewing?.among);
}

function Picture({
  media,
  chosen,
  lit,
  children,
}: Props & { children?: ComponentChild }): ComponentChild {
  const [missing, setMissing] = useState(false);
  const time = chosen?.time ?? 0;
  if (missing)
    return (
      <Empty title="The file is out of reach">
        It was moved, changed or unplugged. Scan its folder again.
      </Empty>
    );
  return (
    <div class="picture" style={fitted(media.size, 72)}>
      <img
        src={keyed(`media/${media.id}/picture`, { time, turned: media.turns })}
        alt={fileName(media.path)}
        onError={() => setMissing(true)}
      />
      {media.faces
        .filter((face) => (face.time ?? time) === time)
        .map((face) => (
          <div
            key={face.id}
            class={face.id === lit ? "box chosen" : "box"}
            style={placed(face.box, media.size)}
          >
            {face.name && (
              <span>
                {face.name}
                {face.age_months !== undefined && `, ${ageText(face.age_months)}`}
              </span>
            )}
          </div>
        ))}
      {children}
    </div>
  );
}

// It opens as a still of the face's clearest frame, as a player can show no box.
function Video({ media, chosen, lit }: Props): ComponentChild {
  const [state, setState] = useState<"still" | "playing" | "unplayable">("still");
  const time = chosen?.time ?? 0;
  if (state === "playing") {
    return (
      <video
        class="picture"
        style={fitted(media.size, 72)}
        controls
        autoplay
        src={`${keyed(`media/${media.id}/video`)}#t=${time}`}
        onError={() => setState("unplayable")}
        onLoadedMetadata={(event) => event.currentTarget.videoWidth === 0 && setState("unplayable")}
      />
    );
  }
  return (
    <div>
      <Picture media={media} chosen={chosen} lit={lit} />
      <div class="bar middle">
        {state === "still" ? (
          <button class="primary" onClick={() => setState("playing")}>
            ▶ Play from {timeText(time)}
          </button>
        ) : (
          <span class="hint">
            This browser cannot play the video, so this is its frame at {timeText(time)}.
          </span>
        )}
      </div>
    </div>
  );
}

interface RowProps {
  face: Face;
  turns: number;
  isLit: boolean;
  onPoint: (face?: number) => void;
  onFocus: () => void;
}

function FaceRow({ face, turns, isLit, onPoint, onFocus }: RowProps): ComponentChild {
  // A name that is on its way is the one that the user sees.
  const [sent, setSent] = useState<Face>();
  const seen = seenFaces([sent ?? face]);
  const rename = async (name: string): Promise<unknown> => {
    const own = { ...face, name: name || null };
    setSent(own);
    const saved = await edit(name ? "name" : "unname", { faces: [face.id], name }, seen);
    void reloaded().then(() => setSent((latest) => (latest === own ? undefined : latest)));
    return saved;
  };
  return (
    <li
      id={`face-${face.id}`}
      class={isLit ? "chosen" : undefined}
      onPointerEnter={() => onPoint(face.id)}
      onPointerLeave={() => onPoint()}
      onFocusIn={onFocus}
    >
      <button
        class="tile"
        aria-label={`Show ${face.name ?? "this face"}`}
        onClick={() => choose(face)}
      >
        <FacePicture id={face.id} turns={turns} />
        {face.start !== undefined && <span class="badge">{timeText(face.start)}</span>}
      </button>
      <NameField
        label="Who is this?"
        subject={`face ${face.id}`}
        offered={face.name}
        isLabel
        onName={rename}
      />
      <button onClick={() => void edit("remove", { faces: [face.id] }, seen)}>Not a face</button>
    </li>
  );
}

// The smallest, if boxes overlap there.
function faceAt({ faces }: Media, point?: Point): Face | undefined {
  const holds = ({ box: [x, y, width, height] }: Face): boolean =>
    !!point && point[0] >= x && point[0] <= x + width && point[1] >= y && point[1] <= y + height;
  return faces.filter(holds).sort((a, b) => a.box[2] - b.box[2])[0];
}

// With its size and boxes as they are shown.
function asShown(media: Media): Media {
  const { size, turns, faces } = media;
  return {
    ...media,
    size: turns % 2 ? [size[1], size[0]] : size,
    faces: faces.map((face) => ({ ...face, box: turned(face.box, size, turns)[0] })),
  };
}

function Contents({ media, chosen }: Props): ComponentChild {
  const [pointed, setPointed] = useState<number>();
  const [focused, setFocused] = useState<number>();
  useLayoutEffect(() => setFocused(undefined), [chosen?.id]);
  const lit = pointed ?? focused ?? chosen?.id;
  const focusField = (point: Point): void =>
    document.querySelector<HTMLElement>(`#face-${faceAt(media, point)?.id} input`)?.focus();
  const [keying, setKeying] = useState(false);
  const said = ({ id }: Face): string =>
    media.faces.some((face) => face.id === id) ? "That face was found already" : "Added a face";
  const draw = async (box: Box): Promise<void> =>
    choose(
      await change<Face>(
        `media/${media.id}/faces`,
        { box: turned(box, media.size, 4 - media.turns)[0] },
        said,
      ),
    );
  const drawing = { size: media.size, onDraw: (box: Box) => void draw(box) };
  return (
    <div class="viewer">
      {media.seconds === null ? (
        <Picture media={media} chosen={chosen} lit={lit}>
          <>
            <DragArea
              {...drawing}
              onPoint={(point) => setPointed(faceAt(media, point)?.id)}
              onTap={focusField}
            />
            {keying && <KeyedBox {...drawing} onLeave={() => setKeying(false)} />}
          </>
        </Picture>
      ) : (
        <Video key={chosen?.id} media={media} chosen={chosen} lit={lit} />
      )}
      <aside>
        <ul>
          {media.faces.map((face) => (
            <FaceRow
              key={face.id}
              face={face}
              turns={media.turns}
              isLit={face.id === lit}
              onPoint={setPointed}
              onFocus={() => {
                setPointed(undefined);
                setFocused(face.id);
              }}
            />
          ))}
        </ul>
        {media.seconds === null && (
          <p class="hint">
            To add a missed face, drag a box over it, or{" "}
            <button onClick={() => setKeying(true)}>use the keyboard</button>
          </p>
        )}
        <MediaDate media={media} />
        <p class="hint path">{media.path}</p>
      </aside>
    </div>
  );
}

function Steps({ among: { list, index } }: { among: Neighbours }): ComponentChild {
  const has = (step: number): boolean => index + step in list;
  const go = (step: number): void => {
    const shown = list[index + step];
    if (shown) openViewer(shown, { list, index: index + step });
  };
  useWindowEvent("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[(event as KeyboardEvent).key];
    if (step && !(event.target as Element).closest("input, video, .box")) go(step);
  });
  return (
    <>
      <button class="step" disabled={!has(-1)} onClick={() => go(-1)}>
        Previous
      </button>
      <button class="step" disabled={!has(1)} onClick={() => go(1)}>
        Next
      </button>
    </>
  );
}

// The face that has their name, or else the one that is most like them. Null while that is sought.
function useFaceOf(person: string | undefined, media?: Media): Face | undefined | null {
  const named = media?.faces.find(({ name }) => person && name && sameName(name, person));
  const mustSeek = person && media && media.seconds !== null && !named;
  const { data, error } = useData<Found>(mustSeek ? address("find", { name: person }) : undefined);
  if (!mustSeek) return named;
  if (!data && !error) return null;
  const hit = data?.files.flatMap(({ faces }) => faces).find((face) => face.media === media.id);
  return media.faces.find(({ id }) => id === hit?.id);
}

export function Viewer({
  media,
  face,
  person,
  among,
}: Shown & { among?: Neighbours }): ComponentChild {
  const loading = useData<Media>(`media/${media}`);
  const data = loading.data?.id === media ? loading.data : undefined;
  const theirs = useFaceOf(person, data);
  // From then on it stays with that face, whatever becomes of its name.
  useLayoutEffect(() => choose(theirs ?? undefined), [theirs?.id]);
  return (
    <Dialog wide title={data ? fileName(data.path) : "Photo"} onClose={closeViewer}>
      <div class="bar start">
        {among && <Steps among={among} />}
        {data?.path && (
          <Download href={keyed(`media/${media}/file`)} name={fileName(data.path)}>
            Download
          </Download>
        )}
        {data?.seconds === null && <TurnButtons media={[media]} />}
        <UndoButtons />
      </div>
      {data && theirs !== null ? (
        <Contents
          key={media}
          media={asShown(data)}
          chosen={data.faces.find(({ id }) => id === face)}
        />
      ) : (
        <Pending {...loading} />
      )}
    </Dialog>
  );
}
