// A photo or video over the page, with its faces.

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { useData, useWindowEvent } from "../hooks";
import { closeViewer, openViewer } from "../navigation";
import { change, current, edit, keyed, type Neighbours, type Shown } from "../store";
import { dateText, fileName, timeText } from "../text";
import type { Box, Face, Media } from "../types";
import { Dialog } from "./dialog";
import { DragArea, KeyedBox } from "./drawing";
import { UndoButtons } from "./messages";
import { NameField } from "./name_field";
import { FacePicture, fitted, placed } from "./pictures";
import { Empty, Pending } from "./states";

interface Props {
  media: Media;
  chosen?: Face;
}

function choose(face: Face | undefined): void {
  if (face && current().viewing)
    openViewer({ media: face.media, face: face.id }, current().viewing?.among);
}

function Picture({
  media,
  chosen,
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
        src={keyed(`media/${media.id}/picture`, { time })}
        alt={fileName(media.path)}
        onError={() => setMissing(true)}
      />
      {media.faces
        .filter((face) => (face.time ?? time) === time)
        .map((face) => (
          <div
            key={face.id}
            class={face.id === chosen?.id ? "box chosen" : "box"}
            style={placed(face.box, media.size)}
          >
            {face.name && <span>{face.name}</span>}
          </div>
        ))}
      {children}
    </div>
  );
}

// It opens as a still of the face's clearest frame, as a player can show no box.
function Video({ media, chosen }: Props): ComponentChild {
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
      <Picture media={media} chosen={chosen} />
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

function FaceRow({ face, chosen }: { face: Face; chosen: boolean }): ComponentChild {
  return (
    <li class={chosen ? "chosen" : undefined}>
      <button
        class="tile"
        aria-label={`Show ${face.name ?? "this face"}`}
        onClick={() => choose(face)}
      >
        <FacePicture id={face.id} />
        {face.start !== undefined && <span class="badge">{timeText(face.start)}</span>}
      </button>
      <NameField
        label="Who is this?"
        offered={face.name}
        isLabel
        onName={(name) => edit(name ? "name" : "unname", { faces: [face.id], name })}
      />
      <button onClick={() => void edit("remove", { faces: [face.id] })}>Not a face</button>
    </li>
  );
}

function Contents({ media, chosen }: Props): ComponentChild {
  const [keying, setKeying] = useState(false);
  const said = ({ id }: Face): string =>
    media.faces.some((face) => face.id === id) ? "That face was found already" : "Added a face";
  const draw = async (box: Box): Promise<void> =>
    choose(await change<Face>(`media/${media.id}/faces`, { box }, said));
  const drawing = { size: media.size, onDraw: (box: Box) => void draw(box) };
  return (
    <div class="viewer">
      {media.seconds === null ? (
        <Picture media={media} chosen={chosen}>
          <>
            <DragArea {...drawing} />
            {keying && <KeyedBox {...drawing} onLeave={() => setKeying(false)} />}
          </>
        </Picture>
      ) : (
        <Video key={chosen?.id} media={media} chosen={chosen} />
      )}
      <aside>
        <ul>
          {media.faces.map((face) => (
            <FaceRow key={face.id} face={face} chosen={face.id === chosen?.id} />
          ))}
        </ul>
        {media.seconds === null && (
          <p class="hint">
            To add a missed face, drag a box over it, or{" "}
            <button onClick={() => setKeying(true)}>use the keyboard</button>
          </p>
        )}
        <p class="hint path">
          {media.taken && (
            <>
              {dateText(media.taken)}
              <br />
            </>
          )}
          {media.path}
        </p>
      </aside>
    </div>
  );
}

function Steps({ among }: { among: Neighbours }): ComponentChild {
  const has = (step: number): boolean =>
    among.index + step >= 0 && among.index + step < among.count;
  const go = async (step: number): Promise<void> => {
    const index = among.index + step;
    const shown = has(step) && (await among.at(index));
    if (shown && current().viewing) openViewer(shown, { ...among, index });
  };
  useWindowEvent("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[(event as KeyboardEvent).key];
    if (step && !(event.target as Element).closest("input, video, .box")) void go(step);
  });
  return (
    <>
      <button class="step" disabled={!has(-1)} onClick={() => void go(-1)}>
        Previous
      </button>
      <button class="step" disabled={!has(1)} onClick={() => void go(1)}>
        Next
      </button>
    </>
  );
}

export function Viewer({ media, face, among }: Shown & { among?: Neighbours }): ComponentChild {
  const loading = useData<Media>(`media/${media}`);
  const data = loading.data?.id === media ? loading.data : undefined;
  return (
    <Dialog wide title={data ? fileName(data.path) : "Photo"} onClose={closeViewer}>
      <div class="bar start">
        {among && <Steps among={among} />}
        {data?.path && (
          <a class="button" href={keyed(`media/${media}/file`)} download={fileName(data.path)}>
            Download
          </a>
        )}
        <UndoButtons />
      </div>
      {data ? (
        <Contents key={media} media={data} chosen={data.faces.find(({ id }) => id === face)} />
      ) : (
        <Pending {...loading} />
      )}
    </Dialog>
  );
}
