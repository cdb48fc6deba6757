#include "rts/nav/graph.h"

#include "rts/nav/sets.h"

static uint32_t part_of(const ls_graph *graph, ls_node_ref ref) {
    const ls_graph_entry *entry = &graph->entries[ref.sector];
    return entry->first_part + entry->sector->nodes[ref.node].part;
}

bool ls_graph_join(ls_graph *graph) {
    uint32_t count = (uint32_t)(graph->columns * graph->rows);
    uint32_t parts = 0;
    graph->node_count = count * LS_SECTOR_PORTALS;
    graph->least_cost = LS_MAX_TILE_COST;
    graph->most_cost = 0;
    for (ls_graph_entry *entry = graph->entries; entry < graph->entries + count; entry++) {
        const ls_sector *sector = entry->sector;
        entry->first_part = parts;
        entry->first_numbers[0] = (uint32_t)(entry - graph->entries) * LS_SECTOR_PORTALS;
        entry->first_numbers[1] = graph->node_count - sector->portal_count;
        parts += sector->part_count;
        graph->node_count = entry->first_numbers[1] + sector->node_count;
        graph->least_cost = (uint8_t)ls_fix_min(graph->least_cost, sector->least_cost);
        graph->most_cost = (uint8_t)ls_fix_max(graph->most_cost, sector->most_cost);
    }
    ls_buffer_clear(&graph->regions);
    if (!ls_buffer_reserve(&graph->regions, (parts + 1) * sizeof(uint32_t))) {
        return false;
    }
    uint32_t *parents = (void *)graph->regions.data;
    for (uint32_t i = 0; i < parts; i++) {
        parents[i] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint16_t owned = graph->entries[i].sector->first_portal[LS_SIDE_RIGHT];
        for (ls_node_ref portal = {(uint16_t)i, 0}; portal.node < owned; portal.node++) {
            ls_sets_join(parents, part_of(graph, portal),
                         part_of(graph, ls_graph_twin(graph, portal)));
        }
    }
    ls_sets_number(parents, parts);
    return true;
}

uint32_t ls_graph_part(const ls_graph *graph, ls_cell cell) {
    const ls_sector *sector = graph->entries[ls_graph_sector_at(graph, cell)].sector;
    const ls_cell_run *run = sector->runs;
    for (uint32_t count = sector->part_count == 1 ? 1 : sector->run_count; count > 1;) {
        const ls_cell_run *middle = run + count / 2;
        run = middle->y < cell.y || (middle->y == cell.y && middle->first <= cell.x) ? middle : run;
        count -= count / 2;
    }
    return run->part;
}

uint32_t ls_graph_region(const ls_graph *graph, ls_cell cell) {
    if (!ls_cell_is_open(graph->layer, cell)) {
        return 0;
    }
    return ls_graph_part_region(graph, ls_graph_sector_at(graph, cell), ls_graph_part(graph, cell));
}
