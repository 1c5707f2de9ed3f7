import type { ComponentChild } from "preact";
import { PagedGrid } from "../parts/grid";
import { Empty } from "../parts/states";
import { keyed, update } from "../store";
import { counted, fileName, timeText } from "../text";
import type { Media } from "../types";

function card({ id, path, seconds, faces }: Media): ComponentChild {
  const names = [...new Set(faces.flatMap(({ name }) => name ?? []))];
  return (
    <button class="card" onClick={() => update({ viewing: { media: id } })}>
      <img
        key={id}
        class="face"
        loading="lazy"
        src={keyed(`media/${id}/picture`, { size: 320 })}
        alt=""
      />
      {seconds !== null && <span class="badge">▶ {timeText(seconds)}</span>}
      <strong>{fileName(path)}</strong>
      <span class="hint">
        {names.length > 0 ? names.join(", ") : counted(faces.length, "face")}
      </span>
    </button>
  );
}

export function Photos(): ComponentChild {
  return (
    <>
      <h1>Photos and videos</h1>
      <PagedGrid<Media>
        path="media"
        query={{}}
        list="media"
        width={156}
        height={(width) => width + 58}
        cell={card}
        empty={<Empty title="No photo has been scanned" />}
      />
    </>
  );
}
