// Finds routes between the stops of a timetable.
#include <algorithm>
#include <cstdio>
#include <map>
#include <queue>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#define APART __attribute__((noinline))
using Edges = std::vector<std::vector<std::pair<int, int>>>;

namespace timetable {
APART std::string write(int stops) {
    nlohmann::json links;
    for (int stop = 0; stop < stops; stop++) links.push_back({stop, (stop * 7 + 1) % stops, stop % 13 + 1});
    return links.dump();
}

APART Edges read(const std::string &text, int stops) {
    Edges edges(stops);
    for (auto &link : nlohmann::json::parse(text)) {
        edges[link[0].get<int>()].push_back({link[1], link[2]});
        edges[link[0].get<int>()].push_back({(link[0].get<int>() + 1) % stops, 9});
    }
    return edges;
}
}

namespace routing {
APART std::vector<int> minutes_from(const Edges &edges, int start) {
    std::vector<int> minutes(edges.size(), 1 << 30);
    std::priority_queue<std::pair<int, int>> open;
    for (open.push({0, start}); !open.empty();) {
        auto [spent, stop] = open.top();
        open.pop();
        for (auto [next, more] : edges[stop])
            if (more - spent < minutes[next]) open.push({-(minutes[next] = more - spent), next});
    }
    return minutes;
}

APART long plan(const Edges &edges) {
    long sum = 0;
    for (int start = 0; start < 12; start++) sum += minutes_from(edges, start).back();
    return sum;
}
}

namespace board {
APART size_t print(const std::vector<int> &minutes) {
    std::map<std::string, int> rows;
    for (size_t stop = 0; stop < minutes.size(); stop++) rows["Stop number " + std::to_string(stop)] = minutes[stop];
    return rows.size();
}
}

int main() {
    long sum = 0;
    for (int round = 0; round < 300; round++) {
        Edges edges = timetable::read(timetable::write(3000), 3000);
        sum += routing::plan(edges) + board::print(routing::minutes_from(edges, 0));
    }
    std::printf("%ld\n", sum);
}
