// Drawing primitives on the canvas for one view.

export function createPainter(context, cohort, view, layout) {
  const { left, width } = layout;
  const scale = d3.scaleLinear([view.from, view.to], [left, left + width]);
  return {
    context,
    scale,
    isVisible: (interval) => interval.right > view.from && interval.left < view.to,
    getSpan: (interval) => [scale(Math.max(interval.left, view.from)), scale(Math.min(interval.right, view.to))],

    fillBox(colour, x0, x1, y0, y1) {
      context.fillStyle = colour;
      context.fillRect(x0, y0, Math.max(x1 - x0, 1), y1 - y0);
    },

    drawText(text, x, y, { colour = cohort.colours.ink, align = "center", maxWidth } = {}) {
      Object.assign(context, { fillStyle: colour, textAlign: align });
      context.fillText(text, x, y, maxWidth);
    },

    drawLeftLabel(text, y, { colour, offset = 8 } = {}) {
      this.drawText(text, left - offset, y, { colour, align: "right", maxWidth: left - offset - 2 });
    },

    drawRightLabel(text, y, offset = 6) {
      const x = left + width + offset;
      this.drawText(text, x, y, { align: "left", maxWidth: layout.canvasWidth - x });
    },

    // The span of a label that is centred on [x0, x1] and kept inside the plot.
    getLabelSpan(text, x0, x1) {
      const half = context.measureText(text).width / 2 + 3;
      const middle = Math.max(left + half - 3, Math.min((x0 + x1) / 2, left + width - half + 3));
      return [middle - half, middle + half];
    },
  };
}

// Add [x0, x1] to the first lane in which it overlaps nothing, and return that lane's index; −1 if there is none.
export function allocateLane(lanes, x0, x1) {
  const index = lanes.findIndex((spans) => spans.every(([a, b]) => x1 <= a || x0 >= b));
  lanes[index]?.push([x0, x1]);
  return index;
}
