// A C++ program that is slow to compile, and then busy for as many seconds as its argument says.

#include <chrono>
#include <map>
#include <regex>
#include <string>

int main(int, char **arguments) {
    using Clock = std::chrono::steady_clock;
    const auto end = Clock::now() + std::chrono::seconds(std::stoi(arguments[1]));
    std::map<std::string, int> counts;
    for (int line = 0; Clock::now() < end; line++) {
        const std::regex pattern("(\\w+)=(\\d{1," + std::to_string(1 + line % 5) + "})");
        const std::string text = "user=" + std::to_string(line) + " status=200";
        for (std::sregex_iterator match(text.begin(), text.end(), pattern), last; match != last; ++match)
            counts[match->str()]++;
    }
    return counts.empty();
}
