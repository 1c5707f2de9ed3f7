// A photo or video over the page, with its faces.

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { useData } from "../hooks";
import { change, edit, keyed, update } from "../store";
import { fileName, timeText } from "../text";
import type { Box, Face, Media } from "../types";
import { Dialog } from "./dialog";
import { DragArea, KeyedBox } from "./drawing";
import { NameField } from "./name_field";
import { FacePicture, fitted, placed, view } from "./pictures";
import { Empty, Pending } from "./states";

interface Props {
  media: Media;
  chosen?: Face;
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

function Video({ media, chosen }: Props): ComponentChild {
  const [unplayable, setUnplayable] = useState(false);
  if (unplayable) {
    return (
      <div>
        <Picture media={media} chosen={chosen} />
        <p class="hint">
          This browser cannot play the video, so this is its frame at {timeText(chosen?.time ?? 0)}.
        </p>
      </div>
    );
  }
  const source = `${keyed(`media/${media.id}/video`)}#t=${chosen?.start ?? 0}`;
  return (
    <video
      class="picture"
      style={fitted(media.size, 72)}
      controls
      src={source}
      onError={() => setUnplayable(true)}
    />
  );
}

function FaceRow({ face, chosen }: { face: Face; chosen: boolean }): ComponentChild {
  return (
    <li class={chosen ? "chosen" : undefined}>
      <button
        class="tile"
        aria-label={`Show ${face.name ?? "this face"}`}
        onClick={() => view(face)}
      >
        <FacePicture id={face.id} />
        {face.start !== undefined && <span class="badge">{timeText(face.start)}</span>}
      </button>
      <NameField
        label="Who is this?"
        offered={face.name}
        onName={(name) => edit("name", { faces: [face.id], name })}
      />
      <button onClick={() => void edit("remove", { faces: [face.id] })}>Not a face</button>
    </li>
  );
}

function Contents({ media, chosen }: Props): ComponentChild {
  const [keying, setKeying] = useState(false);
  const draw = async (box: Box): Promise<void> =>
    view(await change<Face>(`media/${media.id}/faces`, { box }, () => "Added a face"));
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
        <Video media={media} chosen={chosen} />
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
        <p class="hint path">{media.path}</p>
      </aside>
    </div>
  );
}

export function Viewer({ media, face }: { media: number; face?: number }): ComponentChild {
  const loading = useData<Media>(`media/${media}`);
  const { data } = loading;
  return (
    <Dialog
      wide
      title={data ? fileName(data.path) : "Photo"}
      onClose={() => update({ viewing: undefined })}
    >
      {data ? (
        <Contents media={data} chosen={data.faces.find(({ id }) => id === face)} />
      ) : (
        <Pending {...loading} />
      )}
    </Dialog>
  );
}
