// valley host PORT               starts alone, on this machine; port 0 takes a free one
// valley join ADDRESS:PORT       joins the running match
// valley cheat ADDRESS:PORT      the same, but once changes its objects behind the library's back
#include "binding.hpp"

#include <lockstep/lockstep.h>

#include <cstdlib>
#include <iostream>

namespace {

ls_result play(ls_match *match, bool cheats) {
    ls_result result = LS_OK;
    for (std::int64_t next_order = 0; result == LS_OK;) {
        result = ls_match_update(match, 10);
        for (ls_notice notice; ls_match_poll(match, &notice);) {
            std::cerr << notice.text << '\n';
        }
        ls_status status = ls_match_status(match);
        if (status.phase != LS_PHASE_PLAYING || status.turn < next_order) {
            continue;
        }
        auto field = static_cast<std::uint8_t>((status.turn / 25 + status.player) % Valley::FIELDS);
        ls_match_send(match, &field, sizeof field);
        next_order = status.turn + 25;

        auto &villages = valley_of(ls_match_world(match)).villages;
        auto own = villages.find(static_cast<std::uint32_t>(status.player));
        if (cheats && own != villages.end()) {
            own->second.store += 1000;
            cheats = false;
        }
    }
    return result;
}

void report(const ls_match *match) {
    for (const auto &[owner, village] : valley_of(ls_match_world(match)).villages) {
        std::cout << "village " << owner << ": " << village.age << " turns old, "
                  << village.workers.size() << " workers, " << village.store << " grain\n";
    }
    std::cerr << "Repairs: " << ls_match_status(match).repairs << ".\n";
}

} // namespace

int main(int argc, char **argv) {
    std::string role = argc == 3 ? argv[1] : "";
    if (role != "host" && role != "join" && role != "cheat") {
        std::cerr << "Usage: valley host PORT | valley join|cheat ADDRESS:PORT\n";
        return 2;
    }
    ls_game game = valley_game();
    ls_match_def def{};
    def.game = &game;
    def.bind = "127.0.0.1";
    if (role == "host") {
        def.port = static_cast<std::uint16_t>(std::strtoul(argv[2], nullptr, 10));
        def.any_port = def.port == 0;
        def.players = 1;
        def.max_players = 4;
        def.late_join = true;
        def.turn_rate = 120;
    }
    ls_error error;
    ls_match *match =
        role == "host" ? ls_match_host(&def, &error) : ls_match_join(&def, argv[2], &error);
    if (match == nullptr) {
        std::cerr << error.text << '\n';
        return 1;
    }
    std::cerr << "On port " + std::to_string(ls_match_status(match).port) + ".\n";
    bool finished = play(match, role == "cheat") == LS_FINISHED;
    if (finished) {
        report(match);
    }
    ls_match_close(match);
    return finished ? 0 : 1;
}
