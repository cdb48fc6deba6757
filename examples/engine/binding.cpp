// No exception may pass through the library, so each callback catches its own.
#include "binding.hpp"

#include <algorithm>
#include <new>
#include <stdexcept>

Valley &valley_of(const ls_world *world) {
    return *static_cast<Valley *>(ls_world_context(world));
}

namespace {

ls_result create(void *, const ls_setup *, void **context, ls_error *) try {
    *context = new Valley;
    return LS_OK;
} catch (const std::bad_alloc &) {
    return LS_ERROR_MEMORY;
}

void destroy(void *context) {
    delete static_cast<Valley *>(context);
}

void step(ls_world *world, const ls_turn *turn) try {
    Valley &valley = valley_of(world);
    for (std::size_t i = 0; i < turn->event_count; i++) {
        const ls_event &event = turn->events[i];
        const auto *data = static_cast<const std::uint8_t *>(event.data);
        auto owner = static_cast<std::uint32_t>(event.player);
        if (event.kind == LS_EVENT_JOIN) {
            valley.found_village(owner, std::string(data, data + event.size));
        } else if (event.kind == LS_EVENT_MESSAGE && event.size == 1) {
            valley.order(owner, data[0]);
        }
    }
    valley.tick();
    auto second = valley.villages.find(1);
    if (second != valley.villages.end() && second->second.age >= LAST_AGE) {
        ls_world_end(world, 0);
    }
} catch (const std::exception &failure) {
    ls_world_fail(world, failure.what());
}

// A size beyond `save_capacity` stops the match with an error.
std::size_t save(const ls_world *world, void *bytes, std::size_t capacity) try {
    std::vector<std::uint8_t> saved = valley_of(world).save();
    if (saved.size() <= capacity) {
        std::copy(saved.begin(), saved.end(), static_cast<std::uint8_t *>(bytes));
    }
    return saved.size();
} catch (const std::bad_alloc &) {
    return LS_SAVE_DECLINED - 1;
}

ls_result load(const ls_world *world, const void *bytes, std::size_t size) try {
    valley_of(world) = Valley::load(static_cast<const std::uint8_t *>(bytes), size);
    return LS_OK;
} catch (const std::bad_alloc &) {
    return LS_ERROR_MEMORY;
} catch (const std::runtime_error &) {
    return LS_ERROR_DAMAGED;
}

} // namespace

ls_game valley_game() {
    ls_game game{};
    game.name = "valley";
    game.version = 1;
    game.create = create;
    game.destroy = destroy;
    game.step = step;
    game.save = save;
    game.load = load;
    game.save_capacity = 64 * 1024;
    return game;
}
