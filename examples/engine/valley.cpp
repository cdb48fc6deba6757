#include "valley.hpp"

#include <stdexcept>

namespace {

constexpr std::uint32_t LOAD = 5;
constexpr std::uint32_t WORKER_PRICE = 20;
constexpr std::uint32_t MOST_WORKERS = 50;
constexpr std::uint32_t MOST_VILLAGES = 64;
constexpr std::uint32_t LONGEST_NAME = 64;

void put(std::vector<std::uint8_t> &bytes, std::size_t value) {
    for (int shift = 0; shift < 32; shift += 8) {
        bytes.push_back(static_cast<std::uint8_t>(value >> shift));
    }
}

struct Reader {
    const std::uint8_t *next;
    const std::uint8_t *end;

    std::uint32_t take(std::uint32_t most = UINT32_MAX) {
        if (end - next < 4) {
            throw std::runtime_error("the save is cut short");
        }
        std::uint32_t value = 0;
        for (int shift = 0; shift < 32; shift += 8) {
            value |= std::uint32_t{*next++} << shift;
        }
        if (value > most) {
            throw std::runtime_error("the save holds a value out of range");
        }
        return value;
    }
};

void hire(Village &village, Field *field, std::uint32_t carried = 0) {
    village.workers.push_back(std::make_unique<Worker>(Worker{field, carried}));
}

} // namespace

Valley::Valley() {
    for (std::uint32_t id = 0; id < FIELDS; id++) {
        fields.push_back(std::make_unique<Field>(Field{id, 100}));
    }
}

void Valley::found_village(std::uint32_t owner, std::string name) {
    auto [place, is_new] = villages.try_emplace(owner);
    if (is_new) {
        place->second.name = std::move(name);
        hire(place->second, fields[owner % FIELDS].get());
    }
}

void Valley::order(std::uint32_t owner, std::uint32_t field) {
    auto place = villages.find(owner);
    if (place != villages.end() && field < FIELDS) {
        for (auto &worker : place->second.workers) {
            worker->field = fields[field].get();
        }
    }
}

void Valley::tick() {
    for (auto &field : fields) {
        field->grain++;
    }
    for (auto &[owner, village] : villages) {
        village.age++;
        for (auto &worker : village.workers) {
            if (worker->carried == LOAD) {
                village.store += LOAD;
                worker->carried = 0;
            } else if (worker->field->grain > 0) {
                worker->field->grain--;
                worker->carried++;
            }
        }
        if (village.store >= WORKER_PRICE && village.workers.size() < MOST_WORKERS) {
            village.store -= WORKER_PRICE;
            hire(village, fields[owner % FIELDS].get());
        }
    }
}

std::vector<std::uint8_t> Valley::save() const {
    std::vector<std::uint8_t> bytes;
    for (const auto &field : fields) {
        put(bytes, field->grain);
    }
    put(bytes, villages.size());
    for (const auto &[owner, village] : villages) {
        put(bytes, owner);
        put(bytes, village.age);
        put(bytes, village.store);
        put(bytes, village.name.size());
        for (char letter : village.name) {
            put(bytes, static_cast<std::uint8_t>(letter));
        }
        put(bytes, village.workers.size());
        for (const auto &worker : village.workers) {
            put(bytes, worker->field->id);
            put(bytes, worker->carried);
        }
    }
    return bytes;
}

Valley Valley::load(const std::uint8_t *bytes, std::size_t size) {
    Reader reader{bytes, bytes + size};
    Valley valley;
    for (auto &field : valley.fields) {
        field->grain = reader.take();
    }
    for (std::uint32_t left = reader.take(MOST_VILLAGES); left > 0; left--) {
        Village &village = valley.villages[reader.take()];
        village.age = reader.take();
        village.store = reader.take();
        village.name.resize(reader.take(LONGEST_NAME));
        for (char &letter : village.name) {
            letter = static_cast<char>(reader.take(UINT8_MAX));
        }
        for (std::uint32_t workers = reader.take(MOST_WORKERS); workers > 0; workers--) {
            Field *field = valley.fields[reader.take(FIELDS - 1)].get();
            hire(village, field, reader.take(LOAD));
        }
    }
    return valley;
}
