// What all variants share: the formula for one cell, for scalars and vectors alike.

// Parboil's weights.
#define CENTRE_WEIGHT (1.0f / 6)
#define NEIGHBOUR_WEIGHT (CENTRE_WEIGHT / 6)

#define UPDATE(centre, above, below, north, south, east, west) \
    (NEIGHBOUR_WEIGHT * ((above) + (below) + (north) + (south) + (east) + (west)) - CENTRE_WEIGHT * (centre))

// Cells at the two ends of an axis lie on a face, and never change.
bool inside(int position, int length)
{
    return position > 0 && position < length - 1;
}

float update_cell(global const float *cell, int row, int plane)
{
    return UPDATE(cell[0], cell[plane], cell[-plane], cell[row], cell[-row], cell[1], cell[-1]);
}
