// An engine that knows nothing of networks: villages own workers, who point at shared fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Field {
    std::uint32_t id = 0;
    std::uint32_t grain = 0;
};

struct Worker {
    Field *field = nullptr;
    std::uint32_t carried = 0;
};

struct Village {
    std::string name;
    std::uint32_t age = 0;
    std::uint32_t store = 0;
    std::vector<std::unique_ptr<Worker>> workers;
};

class Valley {
  public:
    static constexpr std::uint32_t FIELDS = 8;

    Valley();
    void found_village(std::uint32_t owner, std::string name);
    // Sends the village's workers there.
    void order(std::uint32_t owner, std::uint32_t field);
    void tick();

    // Pointers are written as ids, and the map in order, so equal valleys give equal bytes.
    std::vector<std::uint8_t> save() const;
    // Throws std::runtime_error on bytes that `save` could not have written.
    static Valley load(const std::uint8_t *bytes, std::size_t size);

    std::vector<std::unique_ptr<Field>> fields;
    std::map<std::uint32_t, Village> villages;
};
